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

// An ampersand that starts no reference is itself.
void append_resolved(std::string& text, std::string_view raw) {
  constexpr std::size_t longest_reference = 12;
  if (raw.size() > text.capacity()) text.reserve(raw.size());
  for (std::size_t at = 0; (at = raw.find('&')) != std::string_view::npos;) {
    text.append(raw.substr(0, at));
    raw.remove_prefix(at + 1);
    const auto end = raw.substr(0, longest_reference - 1).find(';');
    const auto c = end == std::string_view::npos ? std::nullopt : referenced_character(raw.substr(0, end));
    append_character(text, c.value_or('&'));
    if (c) raw.remove_prefix(end + 1);
  }
  text.append(raw);
}

void trim_in_place(std::string& text) {
  const auto is_blank = [](unsigned char c) { return c <= ' '; };
  if (!text.empty() && (is_blank(text.front()) || is_blank(text.back()))) text = std::string(trim(text));
}

}  // namespace

void drop_illegal_characters(std::string& text) {
  constexpr std::size_t block = 64;  // a fixed length lets the compiler test them all at once
  constexpr auto is_control = [](unsigned char c) {
    return ((c < 0x20) & (c != '\t') & (c != '\n') & (c != '\r')) != 0;
  };
  unsigned char found = 0;
  std::size_t at = 0;
  for (; at + block <= text.size(); at += block) {
    for (std::size_t next = 0; next < block; ++next) found |= static_cast<unsigned char>(is_control(text[at + next]));
  }
  if (found != 0 || std::ranges::any_of(std::string_view(text).substr(at), is_control)) std::erase_if(text, is_control);
  for (const std::string_view noncharacter : {"\ufffe", "\uffff"})
    text = replace_all(std::move(text), noncharacter, "");
}

std::string_view prefix_of(std::string_view name) {
  const auto* colon = std::ranges::find(name, ':');
  return name.substr(0, colon == name.end() ? 0 : colon + 1 - name.begin());
}

std::string_view local_name(std::string_view name) { return name.substr(prefix_of(name).size()); }

bool is_named(pugi::xml_node node, std::string_view name) {
  const char* own = node.name();
  return *own != 0 && iequals(local_name(own), name);
}

pugi::xml_node child_named(pugi::xml_node node, std::string_view name) {
  return node.find_child([&](pugi::xml_node child) { return is_named(child, name); });
}

void read_value(pugi::xml_attribute attribute, std::string& text) {
  text.clear();
  append_resolved(text, attribute.value());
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
    part.type() == pugi::node_pcdata ? append_resolved(text, part.value()) : void(text += part.value());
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
    append_resolved(text, piece.substr(tag_end + 1));
    first = false;
  }
  trim_in_place(text);
  return text;
}

}  // namespace weir::feed
