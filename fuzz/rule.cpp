#include <algorithm>
#include "base/json_reader.hpp"
#include "judge/copies.hpp"
#include "judge/judge.hpp"
#include "judge/memory.hpp"
#include "judge/rule_document.hpp"
#include "support/target.hpp"

namespace weir::fuzz {
namespace {

using namespace judge;
using Rules = std::vector<std::shared_ptr<const CompiledRule>>;

void check_round_trip(const RuleDocument& document) {
  const nlohmann::json written = write_rule(document);
  for (const RuleDocument& stored : {RuleDocument(), document}) {
    const auto again = read_rule(written, stored);
    require(again.has_value(), "a rule that was saved can be read");
    require_equal(write_rule(*again).dump(), written.dump(), "a rule reads back whole");
    require(again->rule.filter == document.rule.filter && again->rule.add == document.rule.add &&
                again->rule.preference.upgrade_until == document.rule.preference.upgrade_until &&
                again->history.last_match == document.history.last_match &&
                again->history.episodes == document.history.episodes,
            "a rule loses nothing on being written");
  }
}

// The rule, and its texts as words and as expressions of further rules, so that the index has a choice to make.
Rules family_of(const Rule& rule) {
  Rules rules;
  for (const std::string& text : {rule.must_contain, rule.must_not_contain}) {
    for (const bool use_regex : {false, true}) {
      const auto compiled = CompiledRule::compile(
          {.name = std::to_string(rules.size()), .use_regex = use_regex, .must_contain = text, .feeds = {"feed"}});
      compiled ? rules.push_back(*compiled) : require_readable(compiled.error());
    }
  }
  return rules;
}

void check_index(const Rules& rules, const Strings& titles) {
  const RuleBook::Selection selection = RuleBook(rules).for_feed("feed");
  for (const std::string& title : titles) {
    std::vector<const CompiledRule*> plain;
    for (const auto& rule : rules) {
      if (rule->must_contain().match(Title(title)) != Match::no) plain.push_back(rule.get());
    }
    require(selection.candidates(title) == plain, "the index finds the same rules as a loop over them all");
  }
}

void check_episode_filter(const std::string& text) {
  const auto filter = EpisodeFilter::parse(text);
  if (!filter) return require_readable(filter.error());
  require(filter->empty() == trim(text).empty(), "an episode filter selects something, unless it is blank");
  const auto wider = EpisodeFilter::parse(text + ";S07E03-S07E04");
  require(wider && wider->has({7, 3}) && wider->has({7, 4}), "one more entry adds its episodes");
  for (const Episode episode : {Episode{0, 1}, {1, 1}, {1, 5}, {2, 10}, {7, 2}, {7, 5}}) {
    require(wider->has(episode) == filter->has(episode), "one more entry changes nothing else");
  }
}

// Takes the titles in turn, as a poll does.
void check_taking(const CompiledRule& compiled, const History& history, const Strings& titles) {
  const Rule& rule = compiled.rule();
  Memory memory(rule, history);
  std::int64_t id = 0;
  const Time now(Seconds(1'800'000'000));
  for (const std::string& title : titles) {
    const auto length = static_cast<int>(title.size());
    auto rejection = compiled.check_scope("feed");
    if (!rejection) rejection = compiled.check_title(title);
    if (!rejection) {
      rejection = compiled.check_item({.title = title, .description = title, .size = length << 8, .seeders = length});
    }
    if (!rejection) rejection = memory.check(title, now);
    if (rejection) {
      require(is_utf8(describe(*rejection)), "a reason is UTF-8");
      continue;
    }
    require(is_utf8(options_for(rule, title).save_path), "a save path is UTF-8");
    const auto copy = rule.compares_copies() ? copy_of(rule, title) : std::nullopt;
    const Taking taking = copy ? memory.plan_taking(*copy, now, now) : Taking();
    if (copy) memory.forget(*copy, taking.replaces);
    memory.remember(title, ++id, taking.waits_until);
    require(!copy || memory.check(title, now), "a rule that compares copies takes none twice");
    if (length % 2 == 0) memory.end_waits(Time::max());
  }
}

}  // namespace

// Titles on the first line, with tabs between them, then a rule document.
void check(std::string_view input) {
  Strings titles = split_list(take(input), "\t");
  titles.resize(std::min<std::size_t>(titles.size(), 8));
  for (std::string& title : titles) title = one_line(title);
  auto document = parse_json(input, "the rule").and_then([](const auto& json) { return read_rule(json); });
  if (!document) return require_readable(document.error());
  check_round_trip(*document);
  check_episode_filter(document->rule.episode_filter);
  check_index(family_of(document->rule), titles);
  if (document->rule.feeds.empty()) document->rule.feeds = {"feed"};
  const auto compiled = CompiledRule::compile(document->rule);
  compiled ? check_taking(**compiled, document->history, titles) : require_readable(compiled.error());
}

}  // namespace weir::fuzz
