#include "polling/replay.hpp"

#include <algorithm>

#include "store/rules.hpp"

namespace weir::polling {
namespace {

using Histories = std::map<store::Id, judge::History>;  // of rules, in place of the stored ones

// The pass that follows a save.
class SavePass final : public DryRun {
 public:
  SavePass(store::Sql& sql, const RuleSet& rules, const delivery::Context& context, Histories histories)
      : DryRun(sql, rules, context.settings.rss.backlog_limit, context.clock.now()), histories_(std::move(histories)) {}

 private:
  Standing load_standing(const RuleSet::Entry& rule) override {
    return histories_.contains(rule.id) ? standing_from(rule, histories_.at(rule.id)) : Jury::load_standing(rule);
  }

  Histories histories_;
};

// The stored articles as if each had been seen at its date and nothing had been done about it. What the rules took
// before those, and what was downloaded by hand, stays taken.
class HistoryPass final : public DryRun {
 public:
  HistoryPass(store::Sql& sql, const RuleSet& rules, Histories histories)
      : DryRun(sql, rules, 0, Time()), histories_(std::move(histories)) {}

  std::optional<judge::Rejection> rejection_of(store::Id rule, store::Id item) const {
    const auto found = rejections_.find({rule, item});
    return found == rejections_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  bool stands(const store::Grab& grab) override {
    return !grab.rule_id || !store::find_item(sql(), grab.item_id.value_or(0));
  }
  std::pair<store::Id, Time> poll_of(const store::Item& item) const override { return {item.source_id, item.seen_at}; }
  void on_turn(const Offer& offer) override { set_time(turn_ = offer.article.date); }
  Time seen_at(const store::Item& item) const override { return std::min(item.date, turn_); }
  void on_rejection(const RuleSet::Entry& rule, const store::Item& item, const judge::Rejection& rejection) override {
    rejections_[{rule.id, item.id}] = rejection;
  }

  Standing load_standing(const RuleSet::Entry& entry) override {
    const judge::Rule& rule = entry.compiled->rule();
    judge::Memory earlier(rule);
    if (!rule.takes_episodes_once()) return {earlier, earlier};
    const auto episodes =
        (histories_.contains(entry.id) ? histories_.at(entry.id) : store::history_of(sql(), entry.id)).episodes;
    std::set<judge::EpisodeKey> standing(episodes.begin(), episodes.end());
    const auto saved = store::find_rule(sql(), entry.id);
    for (const auto state : {store::GrabState::delivered, store::GrabState::already, store::GrabState::queued}) {
      for (const store::Grab& grab : store::grabs_of_rule(sql(), entry.id, state)) {
        if (!stands(grab)) {
          if (const auto key = judge::episode_key(saved->rule, grab.title)) standing.erase(*key);
        } else if (state != store::GrabState::already && rule.compares_copies()) {
          earlier.remember(grab.title, grab.id);
        } else if (const auto key = judge::episode_key(rule, grab.title); key && standing.contains(*key)) {
          earlier.remember(*key);
        }
      }
    }
    for (const judge::EpisodeKey& episode : standing) earlier.remember(episode);
    return {earlier, earlier};
  }

  Histories histories_;
  Time turn_;
  std::map<std::pair<store::Id, store::Id>, judge::Rejection> rejections_;
};

// One version of the rule, and what became of the stored articles under it.
struct Version {
  Version(store::Sql& sql, const RuleSet& rules, const std::string& name, const Histories& histories)
      : pass(sql, rules, histories) {
    const auto found =
        std::ranges::find(rules.entries, name, [](const auto& one) { return one.compiled->rule().name; });
    if (found != rules.entries.end()) entry = &*found;
  }

  bool takes(store::Id item) const {
    return entry != nullptr && pass.prospects().contains(item) &&
           pass.prospects().at(item).rule == entry->compiled->rule().name;
  }

  // Why this version does without what the other takes.
  Difference explain(store::Sql& sql, const Prospect& taken) const {
    Difference difference{taken};
    if (pass.prospects().contains(taken.item)) difference.taken_instead_by = pass.prospects().at(taken.item).rule;
    if (entry == nullptr) return difference;
    difference.rejection = entry->compiled->check_scope(store::find_source(sql, taken.feed)->url);
    if (!difference.rejection) difference.rejection = entry->compiled->check_title(taken.title);
    if (!difference.rejection) difference.rejection = pass.rejection_of(entry->id, taken.item);
    return difference;
  }

  HistoryPass pass;
  const RuleSet::Entry* entry = nullptr;
};

std::vector<Prospect> by_date(const std::map<store::Id, Prospect>& prospects) {
  std::vector<Prospect> sorted;
  sorted.reserve(prospects.size());
  for (const auto& [item, prospect] : prospects) sorted.push_back(prospect);
  std::ranges::stable_sort(sorted, {}, &Prospect::date);
  return sorted;
}

}  // namespace

Result<Replay> replay_rule(Pipeline& pipeline, store::Sql& sql, const judge::RuleDocument& draft, ReplayPart part) {
  const std::string& name = draft.rule.name;
  const auto saved_rules = pipeline.outbox.rules().current(sql);
  const store::Id id = store::rule_named(sql, name).value_or(store::StoredRule{}).id;
  auto entries = saved_rules->entries;
  std::erase_if(entries, [&](const RuleSet::Entry& entry) { return entry.id == id; });
  entries.push_back({id, 0, store::last_item_id(sql), TRY(judge::CompiledRule::compile(draft.rule))});
  const auto draft_rules = RuleSet::of(std::move(entries));
  const Histories histories{{id, draft.history}};

  auto sources = store::all_sources(sql);
  std::ranges::sort(sources, {}, &store::Source::id);
  std::vector<Offer> stored, unread;
  for (const store::Source& source : sources) {
    if (part == ReplayPart::all) add_offers(stored, source, store::headlines_of(sql, source.id));
    if (draft.rule.enabled && draft.rule.watches(source.url)) {
      add_offers(unread, source, store::unread_headlines_of(sql, source.id, false));
    }
  }
  std::ranges::sort(stored, {}, [](const Offer& offer) { return std::pair(offer.article.date, offer.article.id); });

  Version before(sql, *saved_rules, name, {}), after(sql, *draft_rules, name, histories);
  before.pass.judge_all(stored);
  after.pass.judge_all(stored);
  SavePass saving(sql, *draft_rules, pipeline.context, histories);
  saving.judge_all(unread);

  Replay replay{.articles = stored.size(), .on_save = by_date(saving.prospects())};
  for (const Prospect& prospect : by_date(after.pass.prospects())) {
    if (!after.takes(prospect.item)) continue;
    before.takes(prospect.item) ? replay.kept.push_back(prospect)
                                : replay.gained.push_back(before.explain(sql, prospect));
  }
  for (const Prospect& prospect : by_date(before.pass.prospects())) {
    if (before.takes(prospect.item) && !after.takes(prospect.item)) replay.lost.push_back(after.explain(sql, prospect));
  }
  return replay;
}

}  // namespace weir::polling
