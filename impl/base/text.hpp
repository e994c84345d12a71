#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weir {

using Strings = std::vector<std::string>;
// Headers or parameters, in order. A name may repeat.
using Fields = std::vector<std::pair<std::string, std::string>>;

// These five know ASCII only.
std::string_view trim(std::string_view text);
std::string lower(std::string_view text);
bool iequals(std::string_view a, std::string_view b);
bool istarts_with(std::string_view text, std::string_view prefix);
std::optional<std::string_view> find_field(const Fields& fields, std::string_view name);  // the first, in any case

// Empty pieces are kept, so "" gives one.
std::vector<std::string_view> split(std::string_view text, char separator);
// The trimmed pieces that are not empty.
Strings split_list(std::string_view text, std::string_view separators);
std::string join(const Strings& pieces, std::string_view separator);
std::string replace_all(std::string text, std::string_view from, std::string_view to);

// The whole text as a number.
template <class Number = std::int64_t>
std::optional<Number> parse_number(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

// Bytes in the named charset as UTF-8, with U+FFFD for what is not valid. Nothing if the charset is unknown.
std::optional<std::string> decode(std::string_view bytes, const std::string& charset);
// A file that a person saved: in the charset that its byte-order mark names, else UTF-8.
std::string decode_text_file(std::string_view bytes);
bool is_utf8(std::string_view text);
// Unicode simple case folding, so each character stays one character.
std::string fold_case(std::string_view text);
std::size_t count_characters(std::string_view text);
// At most max_bytes, cut between characters.
std::string_view truncate(std::string_view text, std::size_t max_bytes);
// Valid UTF-8 with a space for each control character: safe in a log line, a header or a terminal.
std::string one_line(std::string_view text);
// Such as ".mp3" or ".tar.gz": short, of letters and digits, and not digits alone. Empty if there is none.
std::string_view extension_of(std::string_view file_name);
// One path segment that is not hidden and is legal on Linux, Windows and SMB shares. Never empty.
std::string file_name_for(std::string_view title);

}  // namespace weir
