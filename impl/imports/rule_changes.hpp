#pragma once

#include <nlohmann/json.hpp>

#include "imports/tree.hpp"

namespace weir::imports {

// One of qBittorrent's rules, as Weir will have it.
struct AdoptedRule {
  nlohmann::json document;        // null if Weir cannot have it
  Strings changes;                // how its meaning differs here
  std::size_t unread_wanted = 0;  // among the articles that come with it
};

// A rule that could match nothing in qBittorrent, and would wake up here, is switched off.
AdoptedRule adopt_rule(nlohmann::json document, const Tree& tree);

}  // namespace weir::imports
