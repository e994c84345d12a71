#include "mocks/command_line.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <csignal>

namespace mocks {
namespace {

std::map<std::string, Command>& commands() {
  static std::map<std::string, Command> all;
  return all;
}

void declare(CLI::App& app, const Option& option) {
  CLI::Option* declared = option.value.empty() ? app.add_flag(option.name) : app.add_option(option.name);
  declared->description(option.help)->type_name(option.value)->default_str(option.fallback);
  if (!option.value.ends_with("...")) return;
  declared->take_all();
  if (!option.name.starts_with("-")) declared->expected(1, -1)->allow_extra_args();
}

}  // namespace

int Arguments::number(const std::string& name, int least) const {
  if (regex_find(text(name), R"(^\d{1,9}$)").empty() || std::stoi(text(name)) < least) {
    throw std::runtime_error(fmt::format("{} takes a whole number from {} up, not \"{}\"", name, least, text(name)));
  }
  return std::stoi(text(name));
}

Subcommand::Subcommand(Command command) {
  const std::string name = command.name;
  commands()[name] = std::move(command);
}

int run_program(const std::string& name, const std::string& help, int argc, char** argv) {
  CLI::App app(help, name);
  app.set_version_flag("--version", name + " " WEIR_VERSION);
  app.require_subcommand(0, 1);
  for (const auto& [word, command] : commands()) {
    CLI::App* sub = app.add_subcommand(word, command.help);
    if (!command.examples.empty()) sub->footer("Examples:\n" + command.examples);
    for (const Option& option : command.options) declare(*sub, option);
  }
  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty()) throw std::runtime_error("a subcommand is needed\n\n" + app.help());
    const CLI::App* chosen = app.get_subcommands().front();
    const Command& command = commands().at(chosen->get_name());
    Arguments arguments;
    for (const Option& option : command.options) {
      Strings& values = arguments.values[option.name] = chosen->get_option(option.name)->results();
      if (values.empty() && !option.fallback.empty()) values.push_back(option.fallback);
    }
    return command.run(arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}: {}\n", name, error.what());
    return 2;
  }
}

void serve_until_stopped(const std::string& url) {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { _exit(0); });
  fmt::print(stderr, "listening on {}\n", url);
  while (true) pause();
}

}  // namespace mocks
