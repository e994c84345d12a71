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

  bool operator==(const EpisodeKey&) const = default;
};

// A release as one copy of some episodes or of a film.
struct Copy {
  enum class Unit { episode, absolute, day, film };

  std::string title;
  std::string series;
  Unit unit{};
  int season = 0;
  int first = 0;  // in that unit; a film is known by its year
  int last = 0;
  std::size_t rank = 0;  // among the rule's qualities: 0 is the best
  int revision = 1;
  bool mends_others = false;  // PROPER or REPACK, where a v2 mends only its group's own
  std::string group;
  std::int64_t id = 0;              // for whoever keeps it
  std::optional<Time> waits_until;  // for a better one
};

// What a rule has taken so far. It changes with each delivery, while the rule stays compiled.
struct History {
  std::optional<Time> last_match;
  std::vector<EpisodeKey> episodes;
  std::vector<Copy> copies;  // of a rule that compares them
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
