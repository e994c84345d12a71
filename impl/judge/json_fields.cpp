#include "judge/json_fields.hpp"

#include <set>

namespace weir::judge {

const Json& member(const Json& object, const char* key) {
  static const Json null;
  const auto found = object.find(key);
  return found == object.end() ? null : *found;
}

Result<bool> strict_flag(const Json& document, const char* key, bool fallback) {
  const Json& value = member(document, key);
  if (value.is_null()) return fallback;
  if (!value.is_boolean()) return fail(Errc::invalid, "{} must be true or false", key);
  return value.get<bool>();
}

Result<std::string> strict_text(const Json& document, const char* key) {
  const Json& value = member(document, key);
  if (value.is_null()) return "";
  if (!value.is_string()) return fail(Errc::invalid, "{} must be a string", key);
  return value.get<std::string>();
}

Result<Strings> strict_list(const Json& document, const char* key) {
  const Json& value = member(document, key);
  if (value.is_object()) return fail(Errc::invalid, "{} must be a list of strings", key);
  Strings list;
  std::set<std::string_view> seen;
  for (const Json& entry : value) {  // null has no entries, and any other scalar is its own one
    if (!entry.is_string()) return fail(Errc::invalid, "{} must be a list of strings", key);
    for (const std::string_view line : split(entry.get_ref<const std::string&>(), '\n')) {
      if (!trim(line).empty() && seen.insert(trim(line)).second) list.emplace_back(trim(line));
    }
  }
  return list;
}

Result<int> strict_number(const Json& document, const char* key, int least, int most) {
  const Json& value = member(document, key);
  if (value.is_null()) return 0;
  if (value.is_number_integer() && value.get<double>() >= least && value.get<double>() <= most) return value.get<int>();
  return fail(Errc::invalid, "{} must be a whole number from {} to {}", key, least, most);
}

}  // namespace weir::judge
