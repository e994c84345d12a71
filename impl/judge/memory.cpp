#include "judge/memory.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace weir::judge {
namespace {

// qBittorrent writes 1x5, 1x5-REPACK and 2026x5, and a date as the title spelled it.
std::optional<std::string> respelled(const std::string& stored) {
  if (stored.size() == 6 && stored[0] == 'S' && stored[3] == 'E') return std::nullopt;  // Weir's own needs no parse
  const bool is_crossed = stored.find_first_not_of("0123456789") == stored.find('x');
  return key_of(release::parse_plain_name(is_crossed ? "S" + replace_all(stored, "x", "E") : stored));
}

}  // namespace

release::Name numbered_name(const Rule& rule, std::string_view title) {
  return rule.anime.is_on ? name_for(rule, title) : release::parse_plain_name(title);
}

std::optional<std::string> key_of(const release::Name& name) {
  if (!name.episodes.empty()) return fmt::format("S{:02}E{:02}", *name.season, name.episodes.front());
  if (!name.air_date) return std::nullopt;
  return format_rfc3339(std::chrono::sys_days(*name.air_date)).substr(0, 10);
}

std::optional<EpisodeKey> episode_key(const Rule& rule, std::string_view title) {
  const release::Name name = numbered_name(rule, title);
  auto key = key_of(name);
  if (!key) return std::nullopt;
  return EpisodeKey{std::move(*key), release::series_key(name.title)};
}

Memory::Memory(const Rule& rule, const History& history) : last_match(history.last_match), rule_(&rule) {
  for (const EpisodeKey& episode : history.episodes) remember(episode);
}

std::optional<Rejection> Memory::check(std::string_view title, Time date) const {
  // Another copy of what the rule has is no new match, so only the comparison decides.
  if (const auto copy = rule_->compares_copies() ? copy_of(*rule_, title) : std::nullopt) {
    const auto& had = copies_of(copy->series);
    if (std::ranges::any_of(had, [&](const Copy& other) { return overlap(other, *copy); })) {
      return check_copy(*rule_, had, *copy);
    }
  }
  if (rule_->ignore_days > 0 && last_match && date < *last_match + std::chrono::days(rule_->ignore_days)) {
    return Rejection{"ignoreDays", fmt::format("{} days after {}", rule_->ignore_days, format_rfc3339(*last_match)),
                     format_rfc3339(date)};
  }
  return rule_->takes_episodes_once() ? check_smart_filter(numbered_name(*rule_, title)) : std::nullopt;
}

std::optional<Rejection> Memory::check_smart_filter(const release::Name& name) const {
  const auto key = key_of(name);
  const auto had = key ? series_by_episode_.find(*key) : series_by_episode_.end();
  if (had == series_by_episode_.end() || name.proper || name.repack) return std::nullopt;
  const std::string series = release::series_key(name.title);
  if (!series.empty() && !had->second.contains("") && !had->second.contains(series)) return std::nullopt;
  return Rejection{"smartFilter", "an episode that was not taken yet", *key, false, true};
}

Taking Memory::plan_taking(const Copy& copy, Time seen, Time now) const {
  return judge::plan_taking(*rule_, copies_of(copy.series), copy, seen, now);
}

void Memory::remember(std::string_view title, std::int64_t id, std::optional<Time> waits_until) {
  if (auto episode = episode_key(*rule_, title)) series_by_episode_[episode->key].insert(std::move(episode->series));
  auto copy = rule_->compares_copies() ? copy_of(*rule_, title) : std::nullopt;
  if (!copy) return;
  copy->id = id;
  copy->waits_until = waits_until;
  if (waits_until) waiting_series_.emplace(*waits_until, copy->series);
  auto& copies = copies_by_series_[copy->series];
  copies.push_back(*std::move(copy));
}

void Memory::remember(const EpisodeKey& episode) {
  series_by_episode_[episode.key].insert(episode.series);
  if (const auto key = respelled(episode.key)) series_by_episode_[*key].insert(episode.series);
}

void Memory::forget(const Copy& better, const std::vector<std::int64_t>& ids) {
  std::erase_if(copies_by_series_[better.series], [&](const Copy& had) { return std::ranges::count(ids, had.id) > 0; });
}

void Memory::end_waits(Time now) {
  while (!waiting_series_.empty() && waiting_series_.begin()->first <= now) {
    for (Copy& copy : copies_by_series_[waiting_series_.begin()->second]) {
      if (copy.waits_until <= now) copy.waits_until.reset();
    }
    waiting_series_.erase(waiting_series_.begin());
  }
}

const std::vector<Copy>& Memory::copies_of(const std::string& series) const {
  static const std::vector<Copy> none;
  const auto found = copies_by_series_.find(series);
  return found == copies_by_series_.end() ? none : found->second;
}

}  // namespace weir::judge
