#pragma once

#include "feed/newznab.hpp"

namespace weir::gateway {

// The Newznab tree that Sonarr, Radarr and Prowlarr know.
const std::vector<feed::Category>& standard_categories();
// The id for a label such as "5040", "TV > HD" or "Movies/SD", else that of Other.
int category_id(std::string_view label);

}  // namespace weir::gateway
