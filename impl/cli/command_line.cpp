#include "cli/command_line.hpp"

#include <CLI/CLI.hpp>

#include "base/secret.hpp"
#include "cli/call.hpp"
#include "cli/help.hpp"

namespace weir::cli {
namespace {

void declare(CLI::App& app, const Option& option, Arguments& arguments) {
  const std::string key = option.key();
  if (option.value == Value::flag) {
    const auto names = key == "--yes" ? "-y,--yes" : option.field != nullptr ? key + ",!--no-" + key.substr(2) : key;
    app.add_flag_function(names,
                          [&arguments, key](std::int64_t count) { arguments[key] = {count > 0 ? "true" : "false"}; });
    return;
  }
  if (option.value == Value::list && option.is_positional()) {
    // CLI11's own lists would read "[Group] Title [1080p]" as a list in brackets.
    app.allow_extras()->final_callback([&app, &arguments, &option, key] {
      bool takes_dashes = false;
      for (const std::string& word : app.remaining()) {
        if (word == "--" && !std::exchange(takes_dashes, true)) continue;
        if (word.starts_with('-') && !takes_dashes) throw CLI::ExtrasError({word});
        arguments[key].push_back(word);
      }
      if (option.name[0] != '[' && !arguments.contains(key)) throw CLI::RequiredError(key);
    });
    return;
  }
  auto* added = app.add_option(key, [&arguments, key](const Strings& values) {
    arguments[key] = values;
    return true;
  });
  added->required(option.is_positional() && option.name[0] != '[');
  if (option.value == Value::list) added->take_all();

  if (option.choices != nullptr) added->check(CLI::IsMember(split_list(option.choices, "|")));
}

int complain(const std::string& message, Exit status) {
  std::fflush(stdout);
  const Screen screen = Screen::of(2);
  const Strings lines = split_list(mask(message), "\n");
  for (const std::string& line : lines) {
    fmt::print(stderr, "{}{}\n", &line == lines.data() ? screen.paint({"weir: ", Style::red}) : "", one_line(line));
  }
  return static_cast<int>(status);
}

int run_command(const Command& command, Strings words) {
  auto arguments = parse_arguments(command, std::move(words));
  if (!arguments) {
    return complain(fmt::format("{}\nUsage: {}\nSee \"weir {} --help\".", arguments.error().message, usage_of(command),
                                command.path),
                    Exit::usage);
  }
  if (arguments->contains("--help")) {
    fmt::print("{}", help_for(&command));
    return 0;
  }
  Call call(command, *std::move(arguments));
  try {
    const auto result = command.run(call);
    if (!result) return complain(result.error().message, call.status());
  } catch (const std::exception& fault) {
    return complain(fault.what(), Exit::failed);
  }
  return std::fflush(stdout) == 0 ? 0 : complain("cannot write to standard output", Exit::failed);
}

}  // namespace

Result<Arguments> parse_arguments(const Command& command, Strings words) {
  CLI::App app;
  Arguments arguments;
  for (const Option& option : command.options) declare(app, option, arguments);
  try {
    std::ranges::reverse(words);
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    return Arguments{{"--help", {"true"}}};
  } catch (const CLI::ParseError& error) {
    return fail(Errc::invalid, "{}", error.what());
  }
  return arguments;
}

int run(int argc, char** argv) {
  Strings words(argv + 1, argv + argc);
  if (!words.empty() && (words[0] == "--version" || words[0] == "version")) {
    fmt::print("weir {}\n", WEIR_VERSION);
    return 0;
  }
  if (!words.empty() && words[0] == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  const Command* command = take_command(words);
  if (command != nullptr && command->run != nullptr) return run_command(*command, std::move(words));

  const std::string group = command == nullptr ? "" : std::string(command->path) + ' ';
  const bool wants_help = !words.empty() && (words[0] == "--help" || words[0] == "-h");
  Strings listing = split_list(group + "list", " ");
  const Command* list = take_command(listing);
  if (!wants_help && list != nullptr && listing.empty() && (words.empty() || words[0].starts_with('-'))) {
    return run_command(*list, std::move(words));
  }
  if (!wants_help && !words.empty()) {
    return complain(fmt::format("there is no command \"{0}{1}\"\nSee \"weir {0}--help\". Options go after the command.",
                                group, words[0]),
                    Exit::usage);
  }
  fmt::print(wants_help ? stdout : stderr, "{}", help_for(command));
  return static_cast<int>(wants_help ? Exit::done : Exit::usage);
}

}  // namespace weir::cli
