#include "cli/help.hpp"

#include "cli/call.hpp"

namespace weir::cli {
namespace {

constexpr auto about = "Follow feeds, and hand what is wanted to a download client exactly once";
constexpr auto first_steps =
    "weir serve\nweir feed add 'https://tracker.example.org/rss?passkey=KEY' --name Tracker\n"
    "weir rule add Lantern --contains 'lantern road 1080p'\nweir status";
const Fields variables{{"WEIR_URL", "The daemon's address (default: where that of the data folder listens)"},
                       {"WEIR_API_KEY", "Its key (default: the file api-key in the data folder)"},
                       {"WEIR_DATA_DIR", "The data folder (default: ~/.local/share/weir, else /var/lib/weir)"},
                       {"NO_COLOR", "Turns colour off"}};
const Fields statuses{{"0", "Done"},
                      {"1", "Failed"},
                      {"2", "The command line is wrong, or a confirmation needs --yes"},
                      {"3", "No daemon answers"},
                      {"4", "The key is missing, refused or lacks a scope"},
                      {"5", "No such feed, rule or other thing"}};

Fields members_of(const Command* group) {
  const std::string prefix = group == nullptr ? "" : std::string(group->path) + ' ';
  Fields members;
  for (const Command& command : all_commands()) {
    const std::string_view path = command.path;
    if (path.starts_with(prefix) && path.find(' ', prefix.size()) == std::string_view::npos) {
      members.emplace_back(path.substr(prefix.size()), command.summary);
    }
  }
  return members;
}

Fields options_of(const Command& command) {
  constexpr std::array values{"", " TEXT", " N", " TIME", " TEXT...", " TEXT|-", " PATH"};
  Fields lines;
  for (const Option& option : command.options) {
    std::string name = option.key();
    if (option.value == Value::flag && option.field != nullptr) name.insert(2, "[no-]");
    if (!option.is_positional()) name += values.at(static_cast<std::size_t>(option.value));
    lines.emplace_back(name, option.choices == nullptr
                                 ? option.help
                                 : fmt::format("{}: {}", option.help, replace_all(option.choices, "|", ", ")));
  }
  return lines;
}

std::string help_section(const char* heading, const Fields& lines) {
  std::vector<std::vector<Cell>> rows;
  for (const auto& [name, help] : lines) rows.push_back({{"  " + name}, {help}});
  return rows.empty() ? "" : fmt::format("\n{}\n{}", Screen::of(1).paint({heading, Style::bold}), Screen().table(rows));
}

Fields example_lines(std::string_view examples) {
  Fields lines;
  for (const std::string& line : split_list(examples, "\n")) lines.emplace_back(line, "");
  return lines;
}

std::string roff(const std::string& text) {
  return "\\&" + replace_all(replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq") + '\n';
}

std::string roff_list(const Fields& lines) {
  std::string out;
  for (const auto& [name, help] : lines) out += ".TP\n.B " + roff(name) + roff(help);
  return out;
}

std::string roff_examples(std::string_view examples) {
  std::string out;
  for (const std::string& line : split_list(examples, "\n")) out += roff(line);
  return out.empty() ? "" : ".PP\n.EX\n" + out + ".EE\n";
}

Result<> print_manual(Call& /*call*/) {
  fmt::print(
      ".TH WEIR 1 \"\" \"weir {}\"\n.SH NAME\nweir \\- {}\n.SH SYNOPSIS\n.B weir\nCOMMAND [OPTIONS]\n.SH "
      "EXAMPLES\n{}.SH COMMANDS\n",
      WEIR_VERSION, lower(about), roff_examples(first_steps));
  for (const Command& command : all_commands()) {
    if (command.run == nullptr) continue;
    fmt::print(".SS {}{}{}{}", roff(usage_of(command)), roff(command.summary), roff_list(options_of(command)),
               roff_examples(command.examples));
  }
  fmt::print(".SH ENVIRONMENT\n{}.SH EXIT STATUS\n{}.SH SEE ALSO\n.BR weir.toml (5),\n.BR weir\\-conform (1)\n",
             roff_list(variables), roff_list(statuses));
  return {};
}

Result<> print_bash_completion(Call& /*call*/) {
  std::fputs(R"bash(_weir() {
  local word
  COMPREPLY=()
  while IFS= read -r word; do
    COMPREPLY+=("$(printf %q "$word")")
  done < <("$1" completion words -- "${COMP_WORDS[@]:1:COMP_CWORD-1}" "=$2" 2>/dev/null)
}
complete -o default -F _weir weir
)bash",
             stdout);
  return {};
}

// The names that the daemon has for what a positional or an option stands for.
Strings names_for(Call& call, const Option& option) {
  static const std::map<std::string, std::pair<const char*, const char*>> lists{
      {"feed", {"/api/rss/feeds", "path"}},       {"rule", {"/api/rss/rules", "name"}},
      {"category", {"/api/categories", "name"}},  {"client", {"/api/v1/clients", "name"}},
      {"sub", {"/api/v1/subscriptions", "name"}}, {"indexer", {"/api/v1/indexers", "name"}}};
  if (option.choices != nullptr) return split_list(option.choices, "|");
  const auto list = lists.find(lower(replace_all(option.key(), "--", "")));
  Strings names;
  if (list == lists.end()) return names;
  for (const Json& entry : call.get(list->second.first).value_or(Json())) {
    names.push_back(text_at(entry, list->second.second));
  }
  return names;
}

Strings candidates_after(Call& call, Strings words, bool wants_option) {
  const Command* command = take_command(words);
  Strings found;
  if (command == nullptr || command->run == nullptr) {
    for (const auto& [name, summary] : members_of(command)) found.push_back(name);
    return found;
  }
  for (const Option& option : command->options) {
    if (!words.empty() && words.back() == option.name && option.value != Value::flag) return names_for(call, option);
    if (wants_option && !option.is_positional()) found.push_back(option.key());
  }
  const bool wants_name =
      !wants_option && !command->options.empty() && (words.empty() || command->options[0].value == Value::list);
  return wants_name && command->options[0].is_positional() ? names_for(call, command->options[0]) : found;
}

Result<> print_completions(Call& call) {
  Strings words = call.list("WORD");
  const std::string typed = replace_all(words.back().substr(words.back().starts_with('=') ? 1 : 0), "\\ ", " ");
  words.pop_back();
  for (const std::string& word : candidates_after(call, words, typed.starts_with('-'))) {
    if (word.starts_with(typed)) fmt::print("{}\n", one_line(word));
  }
  return {};
}

}  // namespace

const Command* take_command(Strings& words) {
  const Command* found = nullptr;
  for (const Command& command : all_commands()) {
    if (words.empty() || command.path != (found == nullptr ? "" : std::string(found->path) + ' ') + words[0]) continue;
    found = &command;
    words.erase(words.begin());
  }
  return found;
}

std::string usage_of(const Command& command) {
  std::string usage = fmt::format("weir {}", command.path);
  for (const Option& option : command.options) {
    if (option.is_positional()) usage += fmt::format(" {}", option.name);
  }
  return usage + (command.run == nullptr ? " COMMAND" : command.options.empty() ? "" : " [OPTIONS]");
}

std::string help_for(const Command* command) {
  if (command == nullptr) {
    return fmt::format("{}\n\nUsage: weir COMMAND [--help]\n", about) + help_section("Commands", members_of(nullptr)) +
           help_section("Examples", example_lines(first_steps)) + help_section("Environment", variables) +
           help_section("Exit status", statuses);
  }
  return fmt::format("{}\n\nUsage: {}\n", command->summary, usage_of(*command)) +
         help_section("Commands", members_of(command)) + help_section("Options", options_of(*command)) +
         help_section("Examples", example_lines(command->examples));
}

Commands help_commands() {
  return {{"completion", "Complete commands and names in the shell"},
          {"completion bash", "Print the script for bash", print_bash_completion, {}, "source <(weir completion bash)"},
          {"completion words",
           "List what the last word may become; the script calls this",
           print_completions,
           {{"WORD...", Value::list, "What has been typed after weir"}},
           "weir completion words feed re"},
          {"manual", "Print the manual page", print_manual, {}, "weir manual | man -l -"}};
}

}  // namespace weir::cli
