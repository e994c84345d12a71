#pragma once

#include <map>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"

// Commands are data, from which the parser, --help, the completion and the manual page are all made.
namespace weir::cli {

class Call;

enum class Value {
  flag,  // with a field, --no-NAME exists too
  text,
  number,
  span,    // 15m, sent as seconds
  list,    // the option may repeat; an empty value clears the list
  secret,  // - reads it from standard input, which keeps it out of the process list
  path,    // text that completes as a file name
};

struct Option {
  const char* name;  // --option, or a positional: NAME, [NAME], NAME... or [NAME...]
  Value value;
  const char* help;
  const char* field = nullptr;    // a JSON pointer to its place in the request's body
  const char* choices = nullptr;  // one|two

  bool is_positional() const { return name[0] != '-'; }
  // Without brackets and dots.
  std::string key() const;
};
using Options = std::vector<Option>;
Options operator+(Options first, const Options& second);

struct Command {
  const char* path;  // "feed add"
  const char* summary;
  Result<> (*run)(Call&) = nullptr;  // none for a group. A group by itself means its "list"
  Options options;
  const char* examples = "";  // one on each line
};
using Commands = std::vector<Command>;
// By Option::key(). A flag's value is "true" or "false".
using Arguments = std::map<std::string, Strings>;

// Sets of options that many commands share.
const Options& remote_options();   // --json, --show-urls, --url, --data-dir
const Options& confirm_options();  // those and --yes
const Options& local_options();    // --config, --data-dir
const Option& set_option();        // --set FIELD=VALUE

Commands daemon_commands();
Commands feed_commands();
Commands article_commands();
Commands category_commands();
Commands rule_commands();
Commands decision_commands();
Commands delivery_commands();
Commands client_commands();
Commands key_commands();
Commands subscription_commands();
Commands site_rule_commands();
Commands indexer_commands();
Commands import_commands();
Commands backup_commands();
Commands inspect_commands();
Commands help_commands();
// In the order of --help. A group comes before its members.
const Commands& all_commands();

}  // namespace weir::cli
