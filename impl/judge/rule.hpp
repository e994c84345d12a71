#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "base/add_options.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "judge/item_filter.hpp"
#include "judge/quality.hpp"

namespace weir::judge {

// An episode as the smart filter remembers it.
struct EpisodeKey {
  std::string key;     // S01E05 or 2026-09-21; in a rule's history also as another program spelled it
  std::string series;  // normalised; empty is unknown, and stands for every series

  auto operator<=>(const EpisodeKey&) const = default;
};

// What a rule has taken so far. It changes with each delivery, while the rule stays compiled.
struct History {
  std::optional<Time> last_match;
  std::vector<EpisodeKey> episodes;
};

// Absolute numbers count as episodes of this season, once the offset is added.
struct AnimeNumbering {
  bool is_on = false;
  int season = 1;
  int offset = 0;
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
  bool all_feeds = false;
  ItemFilter filter;
  AnimeNumbering anime;
  Preference preference;

  bool watches(const std::string& url) const { return all_feeds || std::ranges::find(feeds, url) != feeds.end(); }
  bool compares_copies() const { return !preference.qualities.empty() || (anime.is_on && smart_filter); }
  bool takes_episodes_once() const { return smart_filter || compares_copies(); }
  // Whether what it has taken bears on what it takes.
  bool has_memory() const { return takes_episodes_once() || ignore_days > 0; }
};

}  // namespace weir::judge
