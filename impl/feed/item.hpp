#pragma once

#include <set>

#include "feed/xml.hpp"

// Private to this folder.
namespace weir::feed {

// What an item inherits from the elements around it.
struct Scope {
  std::string base;  // of relative links
  std::set<std::string, std::less<>> podcast_prefixes{"itunes:", "podcast:"};

  void enter(pugi::xml_node element);
};

// Reads an RSS <item> or an Atom <entry>. Its guid is empty if nothing identifies it.
Item read_item(pugi::xml_node element, const Scope& scope);

}  // namespace weir::feed
