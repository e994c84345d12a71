#include <unistd.h>

#include <iostream>

#include "base/secret.hpp"
#include "cli/call.hpp"
#include "feed/date.hpp"
#include "runtime/system_clock.hpp"

// The part of a Call that shows things to a person.
namespace weir::cli {
namespace {

const Json& json_at(const Json& object, const std::string& path) {
  static const Json null;
  if (path.find('/') == std::string::npos) {
    const auto member = object.find(path);
    return member != object.end() ? *member : null;
  }
  const Json::json_pointer pointer('/' + path);
  return object.contains(pointer) ? object.at(pointer) : null;
}

std::string json_as_text(const Json& value) {
  if (value.is_string()) return value;
  if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
  if (!value.is_array()) return value.is_null() ? "" : value.dump();
  Strings entries;
  for (const Json& entry : value) entries.push_back(json_as_text(entry));
  return join(entries, ", ");
}

void mask_json(Json& value, const std::string& key = "") {
  if (value.is_string() && !value.get_ref<const std::string&>().empty()) {
    value = lower(key).ends_with("password") ? "***" : mask(value.get<std::string>());
  }
  if (!value.is_structured()) return;
  for (const auto& member : value.items()) mask_json(member.value(), member.key());
}

}  // namespace

std::string text_at(const Json& object, const std::string& path) { return json_as_text(json_at(object, path)); }
std::int64_t number_at(const Json& object, const std::string& path) {
  return parse_number(text_at(object, path)).value_or(0);
}

std::optional<Time> time_at(const Json& object, const std::string& path) {
  if (json_at(object, path).is_string()) return feed::parse_date(text_at(object, path));
  return number_at(object, path) > 0 ? std::optional(Time(Seconds(number_at(object, path)))) : std::nullopt;
}

std::string when_at(const Json& object, const std::string& path, const char* never) {
  const auto time = time_at(object, path);
  return time ? show_relative(*time, SystemClock().now()) : never;
}

Column::Column(const char* heading, const char* path, Form form)
    : Column(heading, [path, form](const Json& row) -> Cell {
        if (form == Form::text) return {text_at(row, path)};
        if (form == Form::when) return {when_at(row, path, "-")};
        const auto amount = number_at(row, path);
        return {amount <= 0 ? "-" : form == Form::size ? show_size(amount) : show_span(Seconds(amount))};
      }) {}

std::string Call::shown(const std::string& text) const { return has("--show-urls") ? text : mask(text); }

void Call::print_json(Json json) const {
  if (!has("--show-urls")) mask_json(json);
  // Escaping all that is not ASCII also covers the control characters that JSON allows.
  fmt::print("{}\n", json.dump(screen.columns > 0 ? 2 : -1, ' ', true, Json::error_handler_t::replace));
}

void Call::say(const std::string& line, Style style) const {
  if (!has("--json")) fmt::print("{}\n", screen.paint({shown(line), style}));
}

void Call::print(std::vector<std::vector<Cell>> rows) const {
  if (has("--json")) return;
  for (auto& row : rows) {
    for (Cell& cell : row) cell.text = shown(cell.text);
  }
  fmt::print("{}", screen.table(std::move(rows)));
}

Result<> Call::done(const Json& json, const std::string& message) {
  if (has("--json")) print_json(json);
  if (!message.empty()) say(message);
  return {};
}

Result<> Call::table(const Json& json, const Json& rows, const Columns& columns, const std::string& if_empty) {
  if (rows.empty() || has("--json")) return done(json, if_empty);
  std::vector<std::vector<Cell>> cells(1);
  for (const Column& column : columns) cells[0].push_back({column.heading, Style::bold});
  for (const Json& row : rows) {
    auto& line = cells.emplace_back();
    for (const Column& column : columns) line.push_back(column.cell(row));
  }
  print(std::move(cells));
  return {};
}

Result<> Call::details(const Json& json, const Columns& fields) {
  if (has("--json")) return done(json, "");
  std::size_t widest = 0;
  for (const Column& field : fields) widest = std::max(widest, width_of(field.heading));
  for (const Column& field : fields) {  // not a table, since nothing here may be cut
    const Cell cell = field.cell(json);
    if (cell.text.empty()) continue;
    fmt::print("{}  {}\n", screen.paint({fmt::format("{:>{}}", field.heading, widest), Style::dim}),
               screen.paint({shown(cell.text), cell.style}));
  }
  return {};
}

bool Call::is_interactive() const { return ::isatty(STDIN_FILENO) != 0 && ::isatty(STDERR_FILENO) != 0; }

Result<> Call::confirm(const std::string& question) {
  if (has("--yes")) return {};
  if (!is_interactive()) {
    return stop(Exit::usage, one_line(question) + "\nThere is no terminal to ask on. Add --yes to go ahead.");
  }
  std::fflush(stdout);
  fmt::print(stderr, "{} [y/N] ", one_line(shown(question)));
  std::string answer;
  std::getline(std::cin, answer);
  if (iequals(trim(answer), "y") || iequals(trim(answer), "yes")) return {};
  return fail(Errc::conflict, "nothing was changed");
}

}  // namespace weir::cli
