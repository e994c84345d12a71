#include "judge/copies.hpp"

#include <algorithm>

namespace weir::judge {
namespace {

constexpr int last_episode_of_pack = 100'000;

// A PROPER or REPACK mends any copy of its quality, and a v2 only its own group's.
bool mends(const Copy& copy, const Copy& had) {
  return copy.rank == had.rank && copy.revision > had.revision && (copy.mends_others || copy.group == had.group);
}

bool beats(const Rule& rule, const Copy& copy, const Copy& had) {
  const auto& cutoff = rule.preference.upgrade_until;
  const bool is_open = had.waits_until || (cutoff && had.rank > *cutoff);
  return mends(copy, had) || (is_open && copy.rank < had.rank);
}

Rejection beaten_by(const Rule& rule, const Copy& copy, const Copy& had) {
  const auto& [qualities, wait, cutoff] = rule.preference;
  const auto got = "another copy of " + had.title;
  if (qualities.empty()) return {"smartFilter", "an episode that was not taken yet", got};
  if (copy.rank >= had.rank) {
    return {"qualities", had.waits_until ? "a better copy than the one that waits" : "a better copy than the one taken",
            got};
  }
  return {"upgradeUntil", cutoff ? "no upgrade once the rule has " + qualities[*cutoff].text : "no upgrades", got};
}

}  // namespace

release::Name name_for(const Rule& rule, std::string_view title) {
  release::Name name = release::parse_name(title);
  const auto& [is_on, season, offset] = rule.anime;
  if (!is_on || !name.episodes.empty() || name.absolute.empty()) return name;
  // A title that names its season may count from that season's start already.
  const bool is_counted = name.season && (name.season != season || name.absolute.front() + offset < 1);
  name.season = name.season.value_or(season);
  for (const int number : name.absolute) {
    if (is_counted || number + offset >= std::min(number, 1)) {
      name.episodes.push_back(number + (is_counted ? 0 : offset));
    }
  }
  return name;
}

std::optional<Copy> copy_of(const Rule& rule, std::string_view title) {
  const release::Name name = name_for(rule, title);
  Copy copy{.title = std::string(title),
            .series = release::series_key(name.title),
            .season = name.season.value_or(0),
            .rank = rule.preference.rank_of(name),
            .revision = name.version + (name.proper ? 1 : 0) + (name.repack ? 1 : 0),
            .mends_others = name.proper || name.repack,
            .group = fold_case(name.group)};
  const auto spanning = [&](Copy::Unit unit, int first, int last) {
    std::tie(copy.unit, copy.first, copy.last) = std::tie(unit, first, last);
    return copy;
  };
  if (!name.episodes.empty()) return spanning(Copy::Unit::episode, name.episodes.front(), name.episodes.back());
  if (!name.absolute.empty()) return spanning(Copy::Unit::absolute, name.absolute.front(), name.absolute.back());
  if (name.season_pack) return spanning(Copy::Unit::episode, 0, last_episode_of_pack);
  if (name.air_date) {
    const auto day = static_cast<int>(std::chrono::sys_days(*name.air_date).time_since_epoch().count());
    return spanning(Copy::Unit::day, day, day);
  }
  if (name.year == 0 || name.season || copy.series.empty()) return std::nullopt;
  return spanning(Copy::Unit::film, name.year, name.year);
}

bool overlap(const Copy& a, const Copy& b) {
  return a.unit == b.unit && a.season == b.season && a.first <= b.last && b.first <= a.last && a.series == b.series;
}

std::optional<Rejection> check_copy(const Rule& rule, const std::vector<Copy>& had, const Copy& copy) {
  std::vector<const Copy*> rivals;
  for (const Copy& other : had) {
    if (overlap(other, copy) && !beats(rule, copy, other)) rivals.push_back(&other);
  }
  std::ranges::stable_sort(rivals, {}, [](const Copy* rival) { return std::pair(rival->first, rival->rank); });
  int missing = copy.first;
  for (const Copy* rival : rivals) missing = rival->first <= missing ? std::max(missing, rival->last + 1) : missing;
  // A pack does not say how many episodes it has, so any one of them stands for all.
  if (rivals.empty() || (missing <= copy.last && copy.last != last_episode_of_pack)) return std::nullopt;
  Rejection rejection = beaten_by(rule, copy, *rivals.front());
  rejection.is_repeat = true;
  return rejection;
}

Taking plan_taking(const Rule& rule, const std::vector<Copy>& had, const Copy& copy, Time seen, Time now) {
  Taking taking;
  Time until = copy.rank == 0 ? now : seen + rule.preference.wait;
  for (const Copy& other : had) {
    if (!overlap(other, copy) || !beats(rule, copy, other)) continue;
    if (!other.waits_until && mends(copy, other)) until = now;
    if (!other.waits_until || other.first < copy.first || other.last > copy.last) continue;
    until = std::min(until, *other.waits_until);
    taking.replaces.push_back(other.id);
  }
  if (until > now) taking.waits_until = until;
  return taking;
}

}  // namespace weir::judge
