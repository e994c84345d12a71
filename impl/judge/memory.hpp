#pragma once

#include <map>
#include <set>

#include "judge/copies.hpp"

namespace weir::judge {

// What one rule has taken, arranged so that a title costs the same however long the history is. The rule outlives it.
class Memory {
 public:
  explicit Memory(const Rule& rule, const History& history = {});

  // The smart filter, ignore days and the copies that it has. Nothing means that the article passes.
  std::optional<Rejection> check(std::string_view title, Time date) const;
  Taking plan_taking(const Copy& copy, Time seen, Time now) const;

  // A title that is taken, or that waits for a better copy.
  void remember(std::string_view title, std::int64_t id, std::optional<Time> waits_until = {});
  void remember(const EpisodeKey& episode);
  // The waiting copies that this better one replaces.
  void forget(const Copy& better, const std::vector<std::int64_t>& ids);
  // A copy whose wait is over by then counts as taken.
  void end_waits(Time now);

  std::optional<Time> last_match;

 private:
  const std::vector<Copy>& copies_of(const std::string& series) const;
  std::optional<Rejection> check_smart_filter(const release::Name& name) const;

  const Rule* rule_;
  std::map<std::string, std::set<std::string>> series_by_episode_;
  std::map<std::string, std::vector<Copy>> copies_by_series_;
  std::multimap<Time, std::string> waiting_series_;
};

// How the episode filter and the smart filter read a title.
release::Name numbered_name(const Rule& rule, std::string_view title);
// S01E05 or 2026-09-21.
std::optional<std::string> key_of(const release::Name& name);
// What the smart filter records once this title is taken.
std::optional<EpisodeKey> episode_key(const Rule& rule, std::string_view title);

}  // namespace weir::judge
