#pragma once

#include "feed/feed.hpp"

namespace weir::feed {

// Sets seeders and freeleech from the item's Torznab attributes, the elements of those names, or its own words.
void read_swarm(Item& item, std::string_view seeders_element, std::string_view freeleech_element);

}  // namespace weir::feed
