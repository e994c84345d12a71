#pragma once

#include <pugixml.hpp>

#include "feed/feed.hpp"

// Private to this folder: the one place where dirty XML is made clean.
namespace weir::feed {

struct XmlDocument {
  std::string text;  // the tree points into it
  pugi::xml_document tree;
  bool declares_entities = false;
};

// Finds and parses the feed, caps or error element, whatever surrounds it.
Result<pugi::xml_node> parse_xml(std::string_view bytes, std::string_view content_type, XmlDocument& document);

// Those that XML forbids, from valid UTF-8.
void drop_illegal_characters(std::string& text);

std::string_view prefix_of(std::string_view name);
std::string_view local_name(std::string_view name);
// These three ignore prefixes and letter case.
bool is_named(pugi::xml_node node, std::string_view name);
pugi::xml_node child_named(pugi::xml_node node, std::string_view name);
std::string attribute_of(pugi::xml_node node, std::string_view name);

// Like text_of(), in place.
void read_value(pugi::xml_attribute attribute, std::string& text);
// All the text inside, with references resolved and the ends trimmed.
std::string text_of(pugi::xml_node node);
// The same for an Atom text construct, which may hold escaped HTML.
std::string plain_text_of(pugi::xml_node node);

}  // namespace weir::feed
