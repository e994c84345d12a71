#include "polling/rule_pass.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "polling/jury.hpp"
#include "polling/outcome.hpp"
#include "store/ledger.hpp"

namespace weir::polling {
namespace {

class LivePass final : public Jury {
 public:
  LivePass(const delivery::Context& context, delivery::Journal& journal, const RuleSet& rules)
      : Jury(journal.sql, rules, context.settings.rss.backlog_limit, journal.now),
        context_(context),
        journal_(journal) {}

  void run(const std::vector<Offer>& offers) {
    for (const auto& [verdict, count] : judge_all(offers)) count_verdicts(context_.metrics, verdict, count);
    for (const auto& [rule, grabs] : held_) journal_.announce_held(grabs);
  }

 private:
  bool is_known(const store::Source& source, const store::Item& item) override {
    return recognise(journal_, source, item);
  }

  store::Id take(const Verdict& verdict) override {
    const judge::Rule& rule = verdict.rule.compiled->rule();
    store::Grab grab = grab_for(verdict.source, verdict.item);
    grab.rule_id = verdict.rule.id;
    grab.rule = rule.name;
    grab.options = judge::options_for(rule, grab.title);
    grab.is_backlog = verdict.is_old;
    for (const store::Id waiting : verdict.taking.replaces) journal_.replace(waiting, grab);
    if (verdict.is_held) {
      journal_.hold(
          grab, store::Hold::backlog,
          fmt::format("the backlog limit is {} old articles in 10 minutes", context_.settings.rss.backlog_limit));
      held_[verdict.rule.id].push_back(grab);
    } else if (verdict.taking.waits_until) {
      journal_.queue_for_later(grab, *verdict.taking.waits_until);
    } else {
      journal_.queue(grab);
    }
    store::ledger::claim(journal_.sql, store::ledger::keys_of(verdict.source, verdict.item.entry), grab.id);
    return grab.id;
  }

  // Once per rule and pass, since a pattern that is too costly tends to be so for many titles.
  void on_error(const judge::Rule& rule, const std::string& title, const judge::Rejection& error) override {
    if (!reported_.insert(&rule).second) return;
    store::add_event(journal_.sql,
                     {.at = journal_.now,
                      .rule = rule.name,
                      .title = title,
                      .outcome = store::Outcome::failed,
                      .detail = fmt::format("{} hit its match limit, so nothing was taken", error.field)});
  }

  const delivery::Context& context_;
  delivery::Journal& journal_;
  std::map<store::Id, std::vector<store::Grab>> held_;  // by rule
  std::set<const judge::Rule*> reported_;
};

}  // namespace

store::Grab grab_for(const store::Source& source, const store::Item& item) {
  return {.source_id = source.id,
          .item_id = item.id,
          .title = item.entry.title,
          .link = item.entry.download_url,
          .from_local = source.is_local,
          .info_hash = item.entry.info_hash,
          .size = item.entry.size};
}

bool recognise(delivery::Journal& journal, const store::Source& source, const store::Item& item) {
  const auto keys = store::ledger::keys_of(source, item.entry);
  auto holders = store::ledger::holders(journal.sql, keys);
  if (holders.empty()) return false;
  store::Grab& holder = holders.front();
  store::ledger::claim(journal.sql, keys, holder.id);
  if (holder.is_settled()) {
    store::mark_item_read(journal.sql, item.id);
  } else if (holder.source_id == source.id || !store::find_source(journal.sql, holder.source_id.value_or(0))) {
    holder.source_id = source.id;
    holder.item_id = item.id;
    holder.link = item.entry.download_url;
    holder.from_local = source.is_local;
    store::save_grab(journal.sql, holder);
  }
  return true;
}

void offer_to_rules(const delivery::Context& context, delivery::Journal& journal, const store::Source& source,
                    std::vector<store::Headline> articles) {
  std::vector<Offer> offers;
  add_offers(offers, source, std::move(articles));
  LivePass(context, journal, *journal.rules.current(journal.sql)).run(offers);
}

void offer_marked_feeds(const delivery::Context& context, delivery::Journal& journal, store::Id first) {
  const auto rules = journal.rules.current(journal.sql);
  const bool compares_copies =
      std::ranges::any_of(rules->entries, [](const auto& entry) { return entry.compiled->rule().compares_copies(); });
  std::deque<store::Source> sources;
  std::vector<Offer> offers;
  for (const store::Id id : compares_copies ? store::sources_to_judge(journal.sql) : std::vector{first}) {
    auto source = store::find_source(journal.sql, id);
    if (!source || !std::exchange(source->needs_judging, false)) continue;
    store::save_source(journal.sql, *source);
    add_offers(offers, sources.emplace_back(*source), store::unread_headlines_of(journal.sql, id, false));
  }
  LivePass(context, journal, *rules).run(offers);
}

}  // namespace weir::polling
