#include "judge/judge.hpp"

#include <algorithm>

#include "release/name.hpp"

namespace weir::judge {
namespace {

constexpr std::size_t max_filter_bytes = 64 << 10;

Result<std::unique_ptr<const Pattern>> compile_filter(std::string_view field, const std::string& text, bool use_regex,
                                                      BlankAlternative blank) {
  if (text.size() > max_filter_bytes) return fail(Errc::invalid, "{} is longer than {} bytes", field, max_filter_bytes);
  if (!use_regex || text.empty()) return compile_words(text, blank);
  auto regex = compile_regex(text);
  if (regex) return regex;
  return fail(Errc::invalid, "{} is not a valid regular expression: {}", field, regex.error().message);
}

std::string spell(Episode episode) { return fmt::format("S{:02}E{:02}", episode.season, episode.number); }

std::optional<std::string> key_of(const release::Name& name) {
  if (!name.episodes.empty()) return spell({*name.season, name.episodes.front()});
  if (!name.air_date) return std::nullopt;
  return format_rfc3339(std::chrono::sys_days(*name.air_date)).substr(0, 10);
}

// qBittorrent writes 1x5, 1x5-REPACK and 2026x5, and a date as the title spelled it.
bool is_same_key(const std::string& stored, const std::string& key) {
  if (stored == key) return true;
  if (stored.size() == 6 && stored[0] == 'S' && stored[3] == 'E') return false;  // Weir's own spelling needs no parse
  const bool is_crossed = stored.find_first_not_of("0123456789") == stored.find('x');
  return key_of(release::parse_plain_name(is_crossed ? "S" + replace_all(stored, "x", "E") : stored)) == key;
}

std::optional<Rejection> check_smart_filter(const History& history, std::string_view title) {
  const release::Name name = release::parse_plain_name(title);
  const auto key = key_of(name);
  if (!key || name.proper || name.repack) return std::nullopt;
  const std::string series = release::series_key(name.title);
  const bool is_had = std::ranges::any_of(history.episodes, [&](const EpisodeKey& had) {
    return (had.series.empty() || series.empty() || had.series == series) && is_same_key(had.key, *key);
  });
  if (!is_had) return std::nullopt;
  return Rejection{"smartFilter", "an episode that was not taken yet", *key};
}

}  // namespace

Result<std::shared_ptr<const CompiledRule>> CompiledRule::compile(Rule rule) {
  auto compiled = std::make_shared<CompiledRule>();
  compiled->must_contain_ =
      TRY(compile_filter("mustContain", rule.must_contain, rule.use_regex, BlankAlternative::everything));
  compiled->must_not_contain_ =
      TRY(compile_filter("mustNotContain", rule.must_not_contain, rule.use_regex, BlankAlternative::nothing));
  auto episodes = EpisodeFilter::parse(rule.episode_filter);
  if (!episodes)
    return fail(Errc::invalid, "episodeFilter is not a valid episode filter: {}", episodes.error().message);
  compiled->episodes_ = std::move(*episodes);
  compiled->rule_ = std::move(rule);
  return compiled;
}

std::optional<Rejection> CompiledRule::check_title(std::string_view title) const {
  const Title folded(title);
  const auto rejection = [&](const char* field, const std::string& wanted, Match match) {
    const bool is_error = match == Match::unknown;
    return Rejection{field, wanted, std::string(is_error ? "the pattern hit its match limit" : title), is_error};
  };
  if (const Match match = must_contain_->match(folded); match != Match::yes) {
    return rejection("mustContain", rule_.must_contain, match);
  }
  if (const Match match = must_not_contain_->match(folded); match != Match::no) {
    return rejection("mustNotContain", rule_.must_not_contain, match);
  }
  if (episodes_.empty()) return std::nullopt;
  const release::Name name = release::parse_plain_name(title);
  if (std::ranges::any_of(name.episodes, [&](int number) { return episodes_.has({*name.season, number}); })) return {};
  return Rejection{"episodeFilter", rule_.episode_filter, name.episodes.empty() ? "no episode number" : *key_of(name)};
}

std::optional<Rejection> check_history(const Rule& rule, const History& history, std::string_view title, Time date) {
  if (rule.ignore_days > 0 && history.last_match) {
    const Time wakes = *history.last_match + std::chrono::days(rule.ignore_days);
    if (date < wakes) {
      return Rejection{"ignoreDays",
                       fmt::format("{} days after {}", rule.ignore_days, format_rfc3339(*history.last_match)),
                       format_rfc3339(date)};
    }
  }
  return rule.smart_filter ? check_smart_filter(history, title) : std::nullopt;
}

std::optional<EpisodeKey> episode_key(std::string_view title) {
  const release::Name name = release::parse_plain_name(title);
  auto key = key_of(name);
  if (!key) return std::nullopt;
  return EpisodeKey{std::move(*key), release::series_key(name.title)};
}

}  // namespace weir::judge
