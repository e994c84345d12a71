#include "base/json_reader.hpp"

#include <set>

namespace weir {
namespace {

// The parser's own callback could tell, but with one, a list of objects takes quadratic time.
bool nests_deeper_than(std::string_view json, int levels) {
  bool in_string = false;
  for (std::size_t at = 0; at < json.size() && levels >= 0; ++at) {
    const char c = json[at];
    if (c == '"') in_string = !in_string;
    if (c == '\\') ++at;
    if (!in_string) levels += (c == ']' || c == '}') - (c == '[' || c == '{');
  }
  return levels < 0;
}

}  // namespace

Result<nlohmann::json> parse_json(std::string_view text, std::string_view what) {
  constexpr int deepest = 32;  // copying a value recurses
  if (nests_deeper_than(text, deepest)) return fail(Errc::invalid, "{} nests deeper than {} levels", what, deepest);
  try {
    return nlohmann::json::parse(text);
  } catch (const nlohmann::json::parse_error& fault) {  // its message quotes the text, keys and all
    const std::string_view before = text.substr(0, fault.byte - 1);
    return fail(Errc::invalid, "{} is not JSON: see line {}, column {}", what, std::ranges::count(before, '\n') + 1,
                count_characters(before.substr(before.rfind('\n') + 1)) + 1);
  } catch (const nlohmann::json::out_of_range&) {
    return fail(Errc::invalid, "{} holds a number that is too large", what);
  }
}

const nlohmann::json& member_of(const nlohmann::json& object, const char* name) {
  static const nlohmann::json null;
  const auto found = object.find(name);
  return found == object.end() ? null : *found;
}

std::string text_member(const nlohmann::json& object, const char* name) {
  const nlohmann::json& value = member_of(object, name);
  return value.is_string() ? value.get<std::string>() : "";
}

JsonReader& JsonReader::read_within(const char* name, int& value, int least, int most) {
  const nlohmann::json& json = member_of(object_, name);
  if (json.is_number_integer() && json.get<double>() >= least && json.get<double>() <= most) {
    value = json.get<int>();
  } else if (!json.is_null()) {
    complain(name, fmt::format("a whole number from {} to {}", least, most));
  }
  return *this;
}

JsonReader& JsonReader::read_list(const char* name, Strings& list, std::string_view separators) {
  const nlohmann::json& json = member_of(object_, name);  // a string iterates as its own one entry
  if (json.is_null()) return *this;
  if (json.is_object() || !std::all_of(json.begin(), json.end(), [](const auto& entry) { return entry.is_string(); })) {
    complain(name, "a list of strings");
    return *this;
  }
  list.clear();
  std::set<std::string> seen;
  for (const auto& entry : json) {
    for (std::string& piece : split_list(entry.get_ref<const std::string&>(), separators)) {
      if (seen.insert(piece).second) list.push_back(std::move(piece));
    }
  }
  return *this;
}

}  // namespace weir
