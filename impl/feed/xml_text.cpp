#include <libxml/HTMLparser.h>
#include <unicode/unistr.h>

#include <algorithm>

#include "feed/xml.hpp"

namespace weir::feed {
namespace {

bool is_legal_in_xml(std::uint32_t c) {
  if (c < 0x20) return c == '\t' || c == '\n' || c == '\r';
  return c < 0xd800 || (c >= 0xe000 && c < 0xfffe) || (c >= 0x10000 && c <= 0x10ffff);
}

// What &NAME; stands for, among the numeric references and HTML's named ones.
std::optional<std::uint32_t> referenced_character(std::string_view name) {
  if (name == "amp") return '&';
  if (name == "lt") return '<';
  if (name == "gt") return '>';
  if (!name.starts_with('#')) {
    const auto* entity = htmlEntityLookup(reinterpret_cast<const xmlChar*>(std::string(name).c_str()));
    return entity != nullptr ? std::optional(entity->value) : std::nullopt;
  }
  const bool hex = istarts_with(name, "#x");
  name.remove_prefix(hex ? 2 : 1);
  std::uint32_t value = 0;
  const auto [end, error] = std::from_chars(name.begin(), name.end(), value, hex ? 16 : 10);
  return error == std::errc() && end == name.end() ? std::optional(value) : std::nullopt;
}

void append_character(std::string& text, std::uint32_t c) {
  if (!is_legal_in_xml(c)) return;
  if (c < 0x80) {
    text += static_cast<char>(c);
  } else if (c < 0xa0) {  // &#146; means what the byte means on Windows, as in HTML
    text += decode(std::string(1, static_cast<char>(c)), "windows-1252").value_or("");
  } else {
    icu::UnicodeString(static_cast<UChar32>(c)).toUTF8String(text);
  }
}

// Appends what `raw` starts with, and returns its length. An ampersand that starts no reference is itself.
std::size_t append_special(std::string& text, std::string_view raw, bool has_references) {
  constexpr std::size_t longest_reference = 12;
  if (raw.starts_with("\ufffe") || raw.starts_with("\uffff")) return 3;
  if (raw.front() == '&' && has_references) {
    const auto end = raw.substr(0, longest_reference).find(';');
    if (const auto c = end == std::string_view::npos ? std::nullopt : referenced_character(raw.substr(1, end - 1))) {
      append_character(text, *c);
      return end + 1;
    }
  }
  if (is_legal_in_xml(static_cast<unsigned char>(raw.front()))) text += raw.front();
  return 1;
}

// Controls, "&", and the first byte of U+FFFE and U+FFFF.
constexpr auto is_special = [](unsigned char c) { return ((c < 0x20) + (c == '&') + (c == 0xef)) != 0; };

std::size_t ordinary_length(std::string_view raw) {
  constexpr std::size_t block = 16;  // a fixed length lets the compiler test them all at once
  std::size_t at = 0;
  for (; at + block <= raw.size(); at += block) {
    unsigned char found = 0;
    for (std::size_t next = 0; next < block; ++next) found |= is_special(raw[at + next]);
    if (found != 0) break;
  }
  return std::find_if(raw.begin() + at, raw.end(), is_special) - raw.begin();
}

void append_clean(std::string& text, std::string_view raw, bool has_references) {
  if (raw.size() > text.capacity()) text.reserve(raw.size());
  while (!raw.empty()) {
    const std::size_t length = ordinary_length(raw);
    text.append(raw.substr(0, length));
    raw.remove_prefix(length);
    if (!raw.empty()) raw.remove_prefix(append_special(text, raw, has_references));
  }
}

void trim_in_place(std::string& text) {
  const auto is_blank = [](unsigned char c) { return c <= ' '; };
  if (!text.empty() && (is_blank(text.front()) || is_blank(text.back()))) text = std::string(trim(text));
}

}  // namespace

std::string_view prefix_of(std::string_view name) { return name.substr(0, name.find(':') + 1); }

std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

bool is_named(pugi::xml_node node, std::string_view name) {
  const char* own = node.name();
  return *own != 0 && iequals(local_name(own), name);
}

pugi::xml_node child_named(pugi::xml_node node, std::string_view name) {
  return node.find_child([&](pugi::xml_node child) { return is_named(child, name); });
}

void read_value(pugi::xml_attribute attribute, std::string& text) {
  text.clear();
  append_clean(text, attribute.value(), true);
  trim_in_place(text);
}

std::string attribute_of(pugi::xml_node node, std::string_view name) {
  std::string text;
  for (auto attribute = node.first_attribute(); attribute; attribute = attribute.next_attribute()) {
    const std::string_view own = attribute.name();
    if (own.size() < name.size() || (own != name && !iequals(local_name(own), name))) continue;
    read_value(attribute, text);
    break;
  }
  return text;
}

std::string text_of(pugi::xml_node node) {
  std::string text;
  node.find_node([&](pugi::xml_node part) {  // a walk that does not recurse
    append_clean(text, part.value(), part.type() == pugi::node_pcdata);
    return false;
  });
  trim_in_place(text);
  return text;
}

std::string plain_text_of(pugi::xml_node node) {
  if (const std::string type = attribute_of(node, "type"); type != "html" && type != "text/html") return text_of(node);
  const std::string html = text_of(node);
  std::string text;
  bool first = true;
  for (const auto piece : split(html, '<')) {
    const auto tag_end = first ? std::string_view::npos : piece.find('>');
    if (!first && tag_end == std::string_view::npos) text += '<';
    append_clean(text, piece.substr(tag_end + 1), true);
    first = false;
  }
  trim_in_place(text);
  return text;
}

}  // namespace weir::feed
