#pragma once

#include <cstdint>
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

std::string url_encode(std::string_view text);
std::string url_decode(std::string_view text);
std::string encode_form(const Fields& fields);
Fields decode_form(std::string_view text);
std::string xml_escape(std::string_view text);
std::string gzip(std::string_view bytes);
std::string sha1(std::string_view bytes);
std::string sha256(std::string_view bytes);
std::string hex(std::string_view bytes);

std::int64_t unix_now();
// "Mon, 21 Sep 2026 14:13:20 +0000"
std::string rfc2822(std::int64_t unix_time);

// Both throw std::runtime_error, naming the file. Writing makes the folders above it.
std::string read_file(const std::string& path);
void write_file(const std::string& path, std::string_view bytes);
// Every file below a folder whose name ends in `suffix`, sorted. None when there is no such folder.
Strings files_below(const std::string& folder, std::string_view suffix = "");

}  // namespace mocks
