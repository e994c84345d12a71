#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/add_options.hpp"
#include "base/text.hpp"
#include "base/time.hpp"

namespace weir::judge {

// An episode as the smart filter remembers it.
struct EpisodeKey {
  std::string key;     // S01E05 or 2026-09-21; in a rule's history also as another program spelled it
  std::string series;  // normalised; empty is unknown, and stands for every series

  bool operator==(const EpisodeKey&) const = default;
};

// What a rule has taken so far. It changes with each delivery, while the rule stays compiled.
struct History {
  std::optional<Time> last_match;
  std::vector<EpisodeKey> episodes;
};

struct Rule {
  std::string name;
  bool enabled = true;
  int priority = 0;
  bool use_regex = false;
  std::string must_contain;
  std::string must_not_contain;
  std::string episode_filter;
  Strings feeds;  // addresses
  int ignore_days = 0;
  bool smart_filter = false;
  AddOptions add;
};

}  // namespace weir::judge
