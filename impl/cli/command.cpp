#include "cli/command.hpp"

#include "base/text.hpp"

namespace weir::cli {

std::string Option::key() const { return split_list(name, "[].").front(); }

Options operator+(Options first, const Options& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

const Options& local_options() {
  static const Options options{
      {"--config", Value::path, "Settings (default: weir.toml in the data folder or in ~/.config/weir)"},
      {"--data-dir", Value::path, "Where everything is stored (default: ~/.local/share/weir)"}};
  return options;
}

const Options& remote_options() {
  static const Options options{
      {"--json", Value::flag, "Print JSON"},
      {"--show-urls", Value::flag, "Print addresses whole, with their passkeys"},
      {"--data-dir", Value::path, "Talk to the daemon of this data folder (default: WEIR_URL and WEIR_API_KEY)"}};
  return options;
}

const Options& confirm_options() {
  static const Options options = Options{{"--yes", Value::flag, "Do not ask"}} + remote_options();
  return options;
}

const Option& set_option() {
  static const Option option{"--set", Value::list, "Set any field of the API's document: FIELD=VALUE or A.B=JSON"};
  return option;
}

const Commands& all_commands() {
  static const Commands all = [] {
    Commands joined;
    for (const auto part :
         {daemon_commands, feed_commands, article_commands, category_commands, rule_commands, decision_commands,
          delivery_commands, client_commands, key_commands, subscription_commands, site_rule_commands, indexer_commands,
          import_commands, backup_commands, inspect_commands, help_commands}) {
      for (Command& command : part()) joined.push_back(std::move(command));
    }
    return joined;
  }();
  return all;
}

}  // namespace weir::cli
