#include "base/spelling.hpp"

#include <charconv>

#include "base/text.hpp"

namespace weir {
namespace {

bool starts_with_escape_of(std::string_view text, unsigned char wanted) {
  if (text.size() < 3 || text.front() != '%') return false;
  unsigned char byte = 0;
  return std::from_chars(text.data() + 1, text.data() + 3, byte, 16).ptr == text.data() + 3 && byte == wanted;
}

// How many bytes at the start of the text spell the key. 0 if none do.
std::size_t length_of_spelling(std::string_view text, std::string_view key) {
  if (text.starts_with(key)) return key.size();
  std::size_t at = 0;
  for (const char wanted : key) {
    const bool is_encoded = starts_with_escape_of(text.substr(at), wanted);
    if (!is_encoded && !text.substr(at).starts_with(wanted)) return 0;
    at += is_encoded ? 3 : 1;
  }
  return at;
}

}  // namespace

std::string replace_spellings(std::string text, std::string_view key, std::string_view if_plain,
                              std::string_view if_encoded) {
  if (key.empty() || text.size() < key.size()) return text;
  if (text.find('%') == std::string::npos) return replace_all(std::move(text), key, if_plain);
  std::string replaced;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size(); at = std::max(at + 1, copied)) {
    if (text[at] != key.front() && text[at] != '%') continue;
    const std::size_t length = length_of_spelling(std::string_view(text).substr(at), key);
    if (length == 0) continue;
    replaced.append(text, copied, at - copied).append(length == key.size() ? if_plain : if_encoded);
    copied = at + length;
  }
  if (copied == 0) return text;
  return replaced.append(text, copied);
}

std::string replace_key(std::string text, std::string_view key, std::string_view mark) {
  constexpr std::size_t longest_word = 5;
  if (key.empty() || key.size() > longest_word) return replace_spellings(std::move(text), key, mark, mark);
  const std::string value = '=' + std::string(mark);
  return replace_spellings(std::move(text), '=' + std::string(key), value, value);
}

}  // namespace weir
