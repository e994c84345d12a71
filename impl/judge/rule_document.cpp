#include "judge/rule_document.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <set>

#include "feed/date.hpp"
#include "judge/json_fields.hpp"

namespace weir::judge {
namespace {

constexpr std::array<std::string_view, 3> priority_names{"low", "normal", "high"};

int lenient_number(const Json& value, int least) {
  if (!value.is_number()) return 0;
  return static_cast<int>(std::clamp<double>(value.get<double>(), least, std::numeric_limits<int>::max()));
}

std::optional<Time> lenient_time(const Json& value) {
  constexpr double year_10000 = 253402300800;
  if (value.is_string()) return feed::parse_date(value.get_ref<const std::string&>());
  if (!value.is_number() || value.get<double>() < 1 || value.get<double>() >= year_10000) return std::nullopt;
  return Time(Seconds(value.get<std::int64_t>()));
}

// The newer spelling wins unless it is empty.
Result<std::string> either_spelling(const Json& document, const char* newer, const char* older) {
  const std::string old_value = TRY(strict_text(document, older));
  const std::string new_value = strict_text(member(document, "torrentParams"), newer).value_or("");
  return std::string(trim(trim(new_value).empty() ? old_value : new_value));
}

Result<AddOptions> read_add_options(const Json& document, AddOptions options) {
  const Json& params = member(document, "torrentParams");
  options.category = TRY(either_spelling(document, "category", "assignedCategory"));
  options.save_path = TRY(either_spelling(document, "save_path", "savePath"));
  if (params.contains("tags")) options.tags = strict_list(params, "tags").value_or(Strings{});
  options.paused.reset();
  for (const Json* flag : {&member(document, "addPaused"), &member(params, "paused"), &member(params, "stopped")}) {
    if (flag->is_boolean()) options.paused = flag->get<bool>();
  }
  if (document.contains("archivePassword")) options.password = TRY(strict_text(document, "archivePassword"));
  if (document.contains("addPriority")) {
    const std::string name = lower(TRY(strict_text(document, "addPriority")));
    const auto found = std::ranges::find(priority_names, name.empty() ? "normal" : name);
    if (found == priority_names.end()) return fail(Errc::invalid, "addPriority must be low, normal or high");
    options.priority = static_cast<Priority>(found - priority_names.begin());
  }
  return options;
}

Result<History> read_history(const Json& document, History history) {
  if (document.contains("lastMatch")) history.last_match = lenient_time(member(document, "lastMatch"));
  if (!document.contains("previouslyMatchedEpisodes")) return history;
  std::map<std::string, Strings> known_series;
  for (const auto& [key, series] : history.episodes) known_series[key].push_back(series);
  history.episodes.clear();
  const Strings keys = TRY(strict_list(document, "previouslyMatchedEpisodes"));
  for (const std::string& key : keys) {
    for (const std::string& series : known_series.try_emplace(key, 1).first->second) {
      history.episodes.push_back({key, series});
    }
  }
  return history;
}

Result<Preference> read_preference(const Json& document) {
  constexpr std::size_t most_qualities = 64;
  constexpr int longest_wait_minutes = 7 * 24 * 60;
  Preference preference{
      .wait = std::chrono::minutes(TRY(strict_number(document, "qualityWaitMinutes", 0, longest_wait_minutes)))};
  const Strings texts = split_list(join(TRY(strict_list(document, "qualities")), ","), ",");
  if (texts.size() > most_qualities) return fail(Errc::invalid, "qualities has more than {} entries", most_qualities);
  const std::string cutoff = join(split_list(TRY(strict_text(document, "upgradeUntil")), " "), " ");
  for (const std::string& text : texts) {
    const auto quality = Quality::parse(text);
    if (!quality) return fail(Errc::invalid, "qualities: {}", quality.error().message);
    if (iequals(quality->text, cutoff)) preference.upgrade_until = preference.qualities.size();
    preference.qualities.push_back(*quality);
  }
  if (!cutoff.empty() && !preference.upgrade_until) {
    return fail(Errc::invalid, "upgradeUntil must be one of the rule's qualities, or null");
  }
  if (preference.wait > 0min && texts.empty()) {
    return fail(Errc::invalid, "qualityWaitMinutes needs qualities, to tell which copy is better");
  }
  return preference;
}

// Those that are set, so that a rule without them is qBittorrent's document.
Json write_own_fields(const Rule& rule) {
  Json fields = write_item_filter(rule.filter, KeyStyle::camel_case);
  const auto& [qualities, wait, upgrade_until] = rule.preference;
  if (rule.all_feeds) fields["allFeeds"] = true;
  if (rule.anime.is_on) fields["animeNumbering"] = true;
  if (rule.anime.season != 1) fields["animeSeason"] = rule.anime.season;
  if (rule.anime.offset != 0) fields["animeOffset"] = rule.anime.offset;
  for (const Quality& quality : qualities) fields["qualities"].push_back(quality.text);
  if (wait > 0min) fields["qualityWaitMinutes"] = wait.count();
  if (upgrade_until) fields["upgradeUntil"] = qualities.at(*upgrade_until).text;
  return fields;
}

Result<> read_own_fields(const Json& document, const Rule& stored, Rule& rule) {
  Json fields = write_own_fields(stored);
  fields.update(document);
  rule.filter = TRY(read_item_filter(fields, KeyStyle::camel_case));
  rule.all_feeds = TRY(strict_flag(fields, "allFeeds", false));
  rule.anime.is_on = TRY(strict_flag(fields, "animeNumbering", false));
  if (!member(fields, "animeSeason").is_null()) rule.anime.season = TRY(strict_number(fields, "animeSeason", 0, 9999));
  rule.anime.offset = TRY(strict_number(fields, "animeOffset", -9999, 9999));
  rule.preference = TRY(read_preference(fields));
  return {};
}

}  // namespace

Result<RuleDocument> read_rule(const Json& document, const RuleDocument& stored) {
  if (!document.is_object()) return fail(Errc::invalid, "a rule must be a JSON object");
  Rule rule;
  rule.name = stored.rule.name;
  rule.enabled = TRY(strict_flag(document, "enabled", true));
  rule.priority = lenient_number(member(document, "priority"), std::numeric_limits<int>::min());
  rule.use_regex = TRY(strict_flag(document, "useRegex", false));
  rule.must_contain = TRY(strict_text(document, "mustContain"));
  rule.must_not_contain = TRY(strict_text(document, "mustNotContain"));
  rule.episode_filter = TRY(strict_text(document, "episodeFilter"));
  rule.feeds = TRY(strict_list(document, "affectedFeeds"));
  rule.ignore_days = lenient_number(member(document, "ignoreDays"), 0);
  rule.smart_filter = TRY(strict_flag(document, "smartFilter", false));
  rule.add = TRY(read_add_options(document, stored.rule.add));
  TRY(read_own_fields(document, stored.rule, rule));
  History history = TRY(read_history(document, stored.history));
  return RuleDocument{std::move(rule), std::move(history)};
}

Json write_rule(const RuleDocument& document) {
  const auto& [rule, history] = document;
  Strings keys;
  std::set<std::string_view> seen;
  for (const EpisodeKey& episode : history.episodes) {
    if (seen.insert(episode.key).second) keys.push_back(episode.key);
  }
  const Json paused = rule.add.paused ? Json(*rule.add.paused) : Json();
  Json written{{"enabled", rule.enabled},
               {"priority", rule.priority},
               {"useRegex", rule.use_regex},
               {"mustContain", rule.must_contain},
               {"mustNotContain", rule.must_not_contain},
               {"episodeFilter", rule.episode_filter},
               {"affectedFeeds", rule.feeds},
               {"ignoreDays", rule.ignore_days},
               {"lastMatch", history.last_match ? format_rfc2822(*history.last_match) : ""},
               {"smartFilter", rule.smart_filter},
               {"previouslyMatchedEpisodes", keys},
               {"addPaused", paused},
               {"assignedCategory", rule.add.category},
               {"savePath", rule.add.save_path},
               {"torrentContentLayout", nullptr},
               {"torrentParams",
                {{"category", rule.add.category},
                 {"save_path", rule.add.save_path},
                 {"tags", rule.add.tags},
                 {"stopped", paused},
                 {"skip_checking", false}}},
               {"addPriority", priority_names.at(static_cast<std::size_t>(rule.add.priority))},
               {"archivePassword", rule.add.password}};
  written.update(write_own_fields(rule));
  return written;
}

}  // namespace weir::judge
