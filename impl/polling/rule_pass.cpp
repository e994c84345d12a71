#include "polling/rule_pass.hpp"

#include <algorithm>
#include <set>

#include "store/ledger.hpp"

namespace weir::polling {
namespace {

constexpr Seconds backlog_window = 10min;

// What one rule has taken, kept up to date through a pass.
struct Standing {
  judge::History for_new_articles;
  // Also the backlog that went to review, so that it holds one copy of an episode, and dismissing that frees no other.
  judge::History for_old_articles;
  std::int64_t backlog_taken = 0;
  std::vector<store::Grab> held;
};

class RulePass {
 public:
  RulePass(const delivery::Context& context, delivery::Journal& journal, const RuleSet& rules,
           const store::Source& source)
      : context_(context),
        journal_(journal),
        rules_(rules),
        source_(source),
        selection_(rules.book.for_feed(source.url)) {}

  void run(const std::vector<store::Headline>& articles) {
    std::map<const char*, int> verdicts;
    for (const auto& article : articles) ++verdicts[offer(article)];
    for (const auto& [id, standing] : standings_) journal_.announce_held(standing.held);
    for (const auto& [verdict, count] : verdicts) {
      context_.metrics.count({"weir_verdicts_total", "Articles that were offered to the rules."},
                             {{"verdict", verdict}}, count);
    }
  }

 private:
  const char* offer(const store::Headline& article) {
    std::optional<store::Item> item;
    for (const judge::CompiledRule* rule : selection_.candidates(article.title)) {
      if (const auto rejection = rule->check_title(article.title)) {
        if (rejection->is_error) report(rule->rule(), article, *rejection);
        continue;
      }
      if (!item) {
        item = store::find_item(journal_.sql, article.id);
        if (recognise(journal_, source_, item.value())) return "known";
      }
      const RuleSet::Entry& entry = rules_.entry_of(rule);
      Standing& standing = standing_of(entry);
      const bool is_old = item->in_first_fetch || item->id <= entry.last_old_item;
      const auto& history = is_old ? standing.for_old_articles : standing.for_new_articles;
      if (!judge::check_history(rule->rule(), history, article.title, article.date))
        return take(entry, standing, *item, is_old);
    }
    return "rejected";
  }

  const char* take(const RuleSet::Entry& entry, Standing& standing, const store::Item& item, bool is_old) {
    const judge::Rule& rule = entry.compiled->rule();
    const auto limit = context_.settings.rss.backlog_limit;
    const bool is_held = is_old && limit > 0 && standing.backlog_taken >= limit;
    store::Grab grab = grab_for(source_, item);
    grab.rule_id = entry.id;
    grab.rule = rule.name;
    grab.options = rule.add;
    grab.is_backlog = is_old;
    if (is_held) {
      journal_.hold(grab, store::Hold::backlog,
                    fmt::format("the backlog limit is {} old articles in 10 minutes", limit));
      standing.held.push_back(grab);
    } else {
      journal_.queue(grab);
      standing.backlog_taken += is_old ? 1 : 0;
      standing.for_old_articles.last_match = standing.for_new_articles.last_match = journal_.now;
    }
    store::ledger::claim(journal_.sql, store::ledger::keys_of(source_, item.entry), grab.id);
    if (const auto episode = rule.smart_filter ? judge::episode_key(grab.title) : std::nullopt) {
      standing.for_old_articles.episodes.push_back(*episode);
      if (!is_held) standing.for_new_articles.episodes.push_back(*episode);
    }
    return is_held ? "held" : "taken";
  }

  Standing& standing_of(const RuleSet::Entry& entry) {
    const auto [found, is_new] = standings_.try_emplace(entry.id);
    Standing& standing = found->second;
    if (!is_new) return standing;
    const judge::Rule& rule = entry.compiled->rule();
    standing.backlog_taken = store::count_backlog_taken(journal_.sql, entry.id, journal_.now - backlog_window);
    if (!rule.smart_filter && rule.ignore_days == 0) return standing;
    standing.for_old_articles = standing.for_new_articles = delivery::history_with_queued(journal_.sql, entry.id);
    for (const auto state : {store::GrabState::review, store::GrabState::dismissed}) {
      for (const auto& grab : store::grabs_of_rule(journal_.sql, entry.id, state)) {
        const auto episode = grab.hold == store::Hold::backlog ? judge::episode_key(grab.title) : std::nullopt;
        if (episode) standing.for_old_articles.episodes.push_back(*episode);
      }
    }
    return standing;
  }

  // Once per rule and pass, since a pattern that is too costly tends to be so for many titles.
  void report(const judge::Rule& rule, const store::Headline& article, const judge::Rejection& rejection) {
    if (!reported_.insert(&rule).second) return;
    store::add_event(journal_.sql,
                     {.at = journal_.now,
                      .rule = rule.name,
                      .title = article.title,
                      .outcome = store::Outcome::failed,
                      .detail = fmt::format("{} hit its match limit, so nothing was taken", rejection.field)});
  }

  const delivery::Context& context_;
  delivery::Journal& journal_;
  const RuleSet& rules_;
  const store::Source& source_;
  const judge::RuleBook::Selection selection_;
  std::map<store::Id, Standing> standings_;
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

void offer_to_rules(const delivery::Context& context, delivery::Journal& journal, const RuleSet& rules,
                    const store::Source& source, std::vector<store::Headline> articles) {
  if (articles.empty()) return;
  std::ranges::sort(articles, {}, [](const store::Headline& article) { return std::pair(article.date, article.id); });
  RulePass(context, journal, rules, source).run(articles);
}

}  // namespace weir::polling
