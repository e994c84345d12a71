#pragma once

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/text.hpp"

namespace weir::judge {

using Json = nlohmann::json;

// Null for what is missing, and for anything asked of a value that is no object.
const Json& member(const Json& object, const char* key);

// These refuse a wrong type. Null is the default.
Result<bool> strict_flag(const Json& document, const char* key, bool fallback);
Result<std::string> strict_text(const Json& document, const char* key);
Result<int> strict_number(const Json& document, const char* key, int least, int most);
// An array, or one string with an entry on each line. Blank and repeated entries are dropped.
Result<Strings> strict_list(const Json& document, const char* key);

}  // namespace weir::judge
