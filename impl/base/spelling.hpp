#pragma once

#include <string>
#include <string_view>

// A server may send a key back with any of its characters percent-encoded, and in either case of hex.
namespace weir {

// With a mark for each spelling of the key.
std::string replace_spellings(std::string text, std::string_view key, std::string_view if_plain,
                              std::string_view if_encoded);
// The same for a text that will be shown. A key of under 6 bytes also occurs in ordinary words, so only a parameter's
// value counts as one.
std::string replace_key(std::string text, std::string_view key, std::string_view mark);

}  // namespace weir
