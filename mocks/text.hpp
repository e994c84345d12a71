#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace mocks {

using Strings = std::vector<std::string>;
// Headers, or the parameters of a query or form, in order and with repeats.
using Fields = std::vector<std::pair<std::string, std::string>>;

// The first value of that name, whatever its case, or "".
std::string field(const Fields& fields, std::string_view name);

bool contains(std::string_view text, std::string_view part);
std::string lower(std::string_view text);
std::string trim(std::string_view text);
// The pieces that are not empty.
Strings split(std::string_view text, char separator);
std::string join(const Strings& pieces, std::string_view separator);
std::string replace_all(std::string text, std::string_view from, std::string_view to);

// The first match of an ECMAScript pattern, then its groups; empty when there is none.
Strings regex_find(const std::string& text, const std::string& pattern);
std::string regex_replace(const std::string& text, const std::string& pattern, const std::string& replacement);

}  // namespace mocks
