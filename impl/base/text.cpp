#include "base/text.hpp"

#include <fmt/format.h>
#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cstring>

namespace weir {
namespace {

char lower_ascii(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c; }

// Eight bytes at a time.
std::size_t ascii_length(std::string_view text) {
  std::size_t at = 0;
  for (std::uint64_t word = 0; at + sizeof word <= text.size(); at += sizeof word) {
    std::memcpy(&word, text.data() + at, sizeof word);
    if ((word & 0x8080808080808080) != 0) break;
  }
  while (at < text.size() && U8_IS_SINGLE(text[at])) ++at;
  return at;
}

bool is_ascii(std::string_view text) { return ascii_length(text) == text.size(); }

template <class Map>
std::string map_characters(std::string_view text, Map map) {
  const auto source = icu::UnicodeString::fromUTF8(text);
  icu::UnicodeString mapped;
  for (int at = 0; at < source.length(); at = source.moveIndex32(at, 1)) mapped.append(map(source.char32At(at)));
  std::string result;
  return mapped.toUTF8String(result);
}

}  // namespace

std::string_view trim(std::string_view text) {
  const auto is_space = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = lower_ascii(c);
  return result;
}

bool iequals(std::string_view a, std::string_view b) { return std::ranges::equal(a, b, {}, lower_ascii, lower_ascii); }

bool istarts_with(std::string_view text, std::string_view prefix) {
  return iequals(text.substr(0, prefix.size()), prefix);
}

std::optional<std::string_view> find_field(const Fields& fields, std::string_view name) {
  for (const auto& [key, value] : fields) {
    if (iequals(key, name)) return value;
  }
  return std::nullopt;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1)) {
    pieces.push_back(text.substr(0, end));
  }
  pieces.push_back(text);
  return pieces;
}

Strings split_list(std::string_view text, std::string_view separators) {
  Strings pieces;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find_first_of(separators, start), text.size());
    if (const auto piece = trim(text.substr(start, end - start)); !piece.empty()) pieces.emplace_back(piece);
  }
  return pieces;
}

std::string join(const Strings& pieces, std::string_view separator) {
  return fmt::to_string(fmt::join(pieces, separator));
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  if (from.empty()) return text;
  std::string result;
  std::size_t start = 0;
  for (std::size_t at = 0; (at = text.find(from, start)) != std::string::npos; start = at + from.size()) {
    result.append(text, start, at - start).append(to);
  }
  if (start == 0) return text;
  return result.append(text, start);
}

std::optional<std::string> decode(std::string_view bytes, const std::string& charset) {
  if (iequals(charset, "UTF-8") && is_utf8(bytes)) return std::string(bytes);
  const icu::UnicodeString text(bytes.data(), static_cast<int>(bytes.size()), charset.c_str());
  if (text.isBogus()) return std::nullopt;
  std::string result;
  text.toUTF8String(result);
  return result;
}

std::string decode_text_file(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  int mark_size = 0;
  const char* charset = ucnv_detectUnicodeSignature(bytes.data(), static_cast<int>(bytes.size()), &mark_size, &status);
  return decode(bytes.substr(mark_size), charset != nullptr ? charset : "UTF-8").value_or("");
}

bool is_utf8(std::string_view text) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  UChar32 character = 0;
  for (std::size_t at = 0; character >= 0 && (at += ascii_length(text.substr(at))) < text.size();) {
    U8_NEXT(bytes, at, text.size(), character);
  }
  return character >= 0;
}

std::string fold_case(std::string_view text) {
  if (is_ascii(text)) return lower(text);
  return map_characters(text, [](UChar32 c) { return u_foldCase(c, U_FOLD_CASE_DEFAULT); });
}

std::size_t count_characters(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return !U8_IS_TRAIL(byte); });
}

std::string_view truncate(std::string_view text, std::size_t max_bytes) {
  if (text.size() <= max_bytes) return text;
  while (max_bytes > 0 && U8_IS_TRAIL(text[max_bytes])) --max_bytes;
  return text.substr(0, max_bytes);
}

std::string one_line(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) return std::string(text);
  return map_characters(text, [](UChar32 c) {
    const bool breaks_line = u_isISOControl(c) || c == 0x2028 || c == 0x2029;
    const bool is_illegal_in_xml = c == 0xfffe || c == 0xffff;
    return breaks_line || is_illegal_in_xml || u_hasBinaryProperty(c, UCHAR_BIDI_CONTROL) ? UChar32{' '} : c;
  });
}

std::string_view extension_of(std::string_view file_name) {
  const auto dot = file_name.rfind('.');
  if (dot == std::string_view::npos || dot == 0) return {};
  const auto ending = file_name.substr(dot + 1);
  if (ending.size() > 8 || !std::ranges::all_of(ending, [](unsigned char c) { return std::isalnum(c) != 0; }) ||
      ending.find_first_not_of("0123456789") == std::string_view::npos) {
    return {};
  }
  return file_name.substr(dot > 4 && file_name.substr(0, dot).ends_with(".tar") ? dot - 4 : dot);
}

std::string file_name_for(std::string_view title) {
  constexpr std::size_t max_bytes = 200;  // of 255, which leaves room for a counter and an extension
  std::string name = one_line(title);
  std::ranges::replace_if(
      name, [](char c) { return std::string_view("/\\:*?\"<>|").find(c) != std::string::npos; }, '_');
  name = std::string(truncate(name.erase(0, name.find_first_not_of(". ")), max_bytes));
  name.erase(name.find_last_not_of(". ") + 1);
  return name.empty() ? "download" : name;
}

}  // namespace weir
