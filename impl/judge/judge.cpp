#include "judge/judge.hpp"

#include <algorithm>

#include "judge/memory.hpp"
#include "judge/save_path.hpp"

namespace weir::judge {
namespace {

Result<std::unique_ptr<const Pattern>> compile_filter(std::string_view field, const std::string& text, bool use_regex,
                                                      BlankAlternative blank) {
  if (text.size() > longest_pattern) return fail(Errc::invalid, "{} is longer than {} bytes", field, longest_pattern);
  if (!use_regex || text.empty()) return compile_words(text, blank);
  auto regex = compile_regex(text);
  if (regex) return regex;
  return fail(Errc::invalid, "{} is not a valid regular expression: {}", field, regex.error().message);
}

}  // namespace

Result<std::shared_ptr<const CompiledRule>> CompiledRule::compile(Rule rule) {
  auto compiled = std::make_shared<CompiledRule>();
  compiled->must_contain_ =
      TRY(compile_filter("mustContain", rule.must_contain, rule.use_regex, BlankAlternative::everything));
  compiled->must_not_contain_ =
      TRY(compile_filter("mustNotContain", rule.must_not_contain, rule.use_regex, BlankAlternative::nothing));
  auto episodes = EpisodeFilter::parse(rule.episode_filter);
  if (!episodes) {
    return fail(Errc::invalid, "episodeFilter is not a valid episode filter: {}", episodes.error().message);
  }
  compiled->episodes_ = std::move(*episodes);
  compiled->rule_ = std::move(rule);
  return compiled;
}

std::string describe(const Rejection& rejection) {
  const auto& [field, wanted, got, is_error, is_repeat] = rejection;
  return fmt::format("{} {} \"{}\", got \"{}\"", field, field == "mustNotContain" ? "forbids" : "wants",
                     truncate(wanted, 200), got);
}

std::optional<Rejection> CompiledRule::check_scope(const std::string& url) const {
  if (!rule_.enabled) return Rejection{"enabled", "true", "false"};
  if (!rule_.watches(url)) return Rejection{"affectedFeeds", "one of the rule's feeds", "another feed"};
  return std::nullopt;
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
  const release::Name name = numbered_name(rule_, title);
  if (std::ranges::any_of(name.episodes, [&](int number) { return episodes_.has({*name.season, number}); })) return {};
  return Rejection{"episodeFilter", rule_.episode_filter, name.episodes.empty() ? "no episode number" : *key_of(name)};
}

std::optional<Rejection> CompiledRule::check_item(const feed::Item& item) const {
  if (auto rejection = judge::check_item(rule_.filter, item, KeyStyle::camel_case)) return rejection;
  const auto& qualities = rule_.preference.qualities;
  if (qualities.empty() && rule_.anime.offset >= 0) return std::nullopt;
  const release::Name name = name_for(rule_, item.title);
  if (rule_.anime.is_on && name.episodes.empty() && !name.absolute.empty()) {
    return Rejection{"animeOffset", fmt::format("a number above {}", -rule_.anime.offset),
                     std::to_string(name.absolute.back())};
  }
  if (qualities.empty() || rule_.preference.rank_of(name) < qualities.size()) return std::nullopt;
  Strings wanted;
  for (const Quality& quality : qualities) wanted.push_back(quality.text);
  return Rejection{"qualities", join(wanted, " or "), quality_text(name)};
}

AddOptions options_for(const Rule& rule, std::string_view title) {
  AddOptions options = rule.add;
  if (options.save_path.find('{') != std::string::npos) {
    options.save_path = fill_save_path(options.save_path, name_for(rule, title));
  }
  return options;
}

}  // namespace weir::judge
