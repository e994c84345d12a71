#include "judge/rule_document.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <set>

#include "base/json_reader.hpp"
#include "feed/date.hpp"

namespace weir::judge {
namespace {

using Json = nlohmann::json;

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
std::string either_spelling(JsonReader& reader, const char* newer, const char* older) {
  std::string old_value;
  reader.read(older, old_value);
  const std::string new_value = text_member(reader.field("torrentParams"), newer);
  return std::string(trim(trim(new_value).empty() ? old_value : new_value));
}

AddOptions read_add_options(JsonReader& reader, AddOptions options) {
  const Json& params = reader.field("torrentParams");
  options.category = either_spelling(reader, "category", "assignedCategory");
  options.save_path = either_spelling(reader, "save_path", "savePath");
  if (params.contains("tags")) JsonReader(params).read_list("tags", options.tags = {});  // a wrong type is no tags
  options.paused.reset();
  for (const Json* flag : {&reader.field("addPaused"), &member_of(params, "paused"), &member_of(params, "stopped")}) {
    if (flag->is_boolean()) options.paused = flag->get<bool>();
  }
  if (reader.mentions("archivePassword")) reader.read("archivePassword", options.password = {});
  if (reader.mentions("addPriority")) {
    std::string name;
    reader.read("addPriority", name);
    const auto found = std::ranges::find(priority_names, name.empty() ? "normal" : lower(name));
    if (found == priority_names.end()) reader.refuse("addPriority must be low, normal or high");
    options.priority = static_cast<Priority>(found - priority_names.begin());
  }
  return options;
}

History read_history(JsonReader& reader, History history) {
  if (reader.mentions("lastMatch")) history.last_match = lenient_time(reader.field("lastMatch"));
  if (!reader.mentions("previouslyMatchedEpisodes")) return history;
  std::map<std::string, Strings> known_series;
  for (const auto& [key, series] : history.episodes) known_series[key].push_back(series);
  history.episodes.clear();
  Strings keys;
  reader.read_list("previouslyMatchedEpisodes", keys);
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
  int minutes = 0;
  Strings texts;
  std::string cutoff;
  JsonReader reader(document);
  reader.read_within("qualityWaitMinutes", minutes, 0, longest_wait_minutes);
  TRY(reader.read_list("qualities", texts, "\n,").read("upgradeUntil", cutoff).status());
  if (texts.size() > most_qualities) return fail(Errc::invalid, "qualities has more than {} entries", most_qualities);
  cutoff = join(split_list(cutoff, " "), " ");
  Preference preference{.wait = std::chrono::minutes(minutes)};
  for (const std::string& text : texts) {
    const auto quality = Quality::parse(text);
    if (!quality) return fail(Errc::invalid, "qualities: {}", quality.error().message);
    // A repeat could never be reached, and would move the cutoff behind what stands between the two.
    const auto is_same = [&](const Quality& earlier) { return iequals(earlier.text, quality->text); };
    if (std::ranges::any_of(preference.qualities, is_same)) continue;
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
  JsonReader reader(fields);
  reader.read("allFeeds", rule.all_feeds).read("animeNumbering", rule.anime.is_on);
  reader.read_within("animeSeason", rule.anime.season, 0, 9999);
  TRY(reader.read_within("animeOffset", rule.anime.offset, -9999, 9999).status());
  rule.preference = TRY(read_preference(fields));
  return {};
}

}  // namespace

Result<RuleDocument> read_rule(const Json& document, const RuleDocument& stored) {
  if (!document.is_object()) return fail(Errc::invalid, "a rule must be a JSON object");
  Rule rule{.name = stored.rule.name,
            .priority = lenient_number(member_of(document, "priority"), std::numeric_limits<int>::min()),
            .ignore_days = lenient_number(member_of(document, "ignoreDays"), 0)};
  JsonReader reader(document);
  reader.read("enabled", rule.enabled).read("useRegex", rule.use_regex);
  reader.read("mustContain", rule.must_contain).read("mustNotContain", rule.must_not_contain);
  reader.read("episodeFilter", rule.episode_filter).read_list("affectedFeeds", rule.feeds);
  reader.read("smartFilter", rule.smart_filter);
  rule.add = read_add_options(reader, stored.rule.add);
  History history = read_history(reader, stored.history);
  TRY(reader.status());
  TRY(read_own_fields(document, stored.rule, rule));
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
