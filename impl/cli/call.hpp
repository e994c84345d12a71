#pragma once

#include <functional>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "net/web_fetcher.hpp"

namespace weir::cli {

using Json = nlohmann::json;

enum class Exit { done = 0, failed = 1, usage = 2, no_daemon = 3, denied = 4, not_found = 5 };

// The value at a path such as "taken/rule", as text. What is missing or null is empty.
std::string text_at(const Json& object, const std::string& path);
std::int64_t number_at(const Json& object, const std::string& path);
// From Unix seconds or RFC 3339. Nothing for 0 and null.
std::optional<Time> time_at(const Json& object, const std::string& path);
// "5m ago" or "in 2h".
std::string when_at(const Json& object, const std::string& path, const char* never = "never");

struct Column {
  enum class Form { text, when, size, span };

  Column(const char* heading, const char* path, Form form = Form::text);
  Column(const char* heading, std::function<Cell(const Json&)> cell) : heading(heading), cell(std::move(cell)) {}

  const char* heading;
  std::function<Cell(const Json&)> cell;
};
using Columns = std::vector<Column>;
using Form = Column::Form;

// One run of one command: its arguments, the daemon, and the screen.
class Call {
 public:
  Call(const Command& command, Arguments arguments) : command_(command), arguments_(std::move(arguments)) {}

  bool has(const std::string& key) const { return arguments_.contains(key); }
  Strings list(const std::string& key) const { return has(key) ? arguments_.at(key) : Strings{}; }
  std::string text(const std::string& key) const { return has(key) ? arguments_.at(key).back() : ""; }
  Result<std::int64_t> number(const std::string& key, std::int64_t fallback);
  Result<std::string> secret(const std::string& key);
  // `document` with each given option that names a field, and then each --set.
  Result<Json> body(Json document = Json::object());

  Result<Json> get(const std::string& path) { return send("GET", path, nullptr); }
  // An answer with no body is null.
  Result<Json> send(const char* method, const std::string& path, const Json& body = Json::object());
  Result<net::Response> exchange(const char* method, const std::string& path, const Json& body);
  // The one entry of the list with `wanted` under one of the keys: exactly, else in any case, else as the start of a
  // long id. `thing` names it in errors, and its command is "weir THING list".
  Result<Json> pick(const Json& list, const std::string& wanted, const char* thing, const Strings& keys);

  // Each of these prints `json` under --json, and otherwise what people read. Addresses are masked in both.
  Result<> table(const Json& json, const Json& rows, const Columns& columns, const std::string& if_empty);
  Result<> details(const Json& json, const Columns& fields);
  Result<> done(const Json& json, const std::string& message);
  // These print nothing under --json.
  void say(const std::string& line, Style style = Style::plain) const;
  void print(std::vector<std::vector<Cell>> rows) const;

  bool is_interactive() const;
  // Fails unless --yes was given or a person says so.
  Result<> confirm(const std::string& question);
  // A failure with an exit status of its own.
  tl::unexpected<Error> stop(Exit status, std::string message);
  Exit status() const { return status_; }

  const Screen screen = Screen::of(1);
  std::string waiting_for = "Waiting for the daemon";  // shown beside the spinner

 private:
  Result<Json> value_of_option(const Option& option);
  std::string shown(const std::string& text) const;
  void print_json(Json json) const;

  const Command& command_;
  Arguments arguments_;
  net::WebFetcher fetcher_;
  Exit status_ = Exit::failed;
};

}  // namespace weir::cli
