#pragma once

#include <map>

#include "delivery/rule_cache.hpp"
#include "judge/memory.hpp"
#include "store/items.hpp"
#include "store/sources.hpp"

namespace weir::polling {

using delivery::RuleSet;

// An article that is put to the rules. The source outlives it.
struct Offer {
  const store::Source* source;
  store::Headline article;
};
// One feed's articles, oldest first.
void add_offers(std::vector<Offer>& offers, const store::Source& source, std::vector<store::Headline> articles);

// A rule wants an article.
struct Verdict {
  const RuleSet::Entry& rule;
  const store::Source& source;
  const store::Item& item;
  bool is_old;
  bool is_held;  // by the backlog limit
  judge::Taking taking;
};

// Puts articles to the rules in order, and keeps each rule's memory up to date on the way. It only reads the database:
// what a verdict leads to is left to a subclass, so that the live pass, replay and why cannot disagree.
class Jury {
 public:
  Jury(store::Sql& sql, const RuleSet& rules, std::int64_t backlog_limit, Time now)
      : sql_(sql), rules_(rules), backlog_limit_(backlog_limit), now_(now) {}
  virtual ~Jury() = default;

  // Returns how many were rejected, known, held and taken.
  std::map<std::string_view, int> judge_all(const std::vector<Offer>& offers);
  // Every clause of one rule but its feeds, against its present memory.
  std::optional<judge::Rejection> check(const RuleSet::Entry& rule, const store::Item& item);

 protected:
  // What one rule has taken.
  struct Standing {
    judge::Memory for_new_articles;
    // Also the backlog that went to review, so that it holds one copy of an episode, and dismissing that frees no
    // other.
    judge::Memory for_old_articles;
    std::int64_t backlog_taken = 0;
  };

  virtual bool is_known(const store::Source& source, const store::Item& item) = 0;
  // Returns an id for the copy, by which a later verdict may replace it.
  virtual store::Id take(const Verdict& verdict) = 0;
  virtual void on_error(const judge::Rule& /*rule*/, const std::string& /*title*/, const judge::Rejection& /*error*/) {}
  virtual void on_rejection(const RuleSet::Entry& /*rule*/, const store::Item& /*item*/,
                            const judge::Rejection& /*why*/) {}
  virtual Standing load_standing(const RuleSet::Entry& rule);
  Standing standing_from(const RuleSet::Entry& rule, const judge::History& history);
  // Among the articles of one poll, the better copy is judged first.
  virtual std::pair<store::Id, Time> poll_of(const store::Item& /*item*/) const { return {}; }
  // Is called before each article with the one that stood in its place.
  virtual void on_turn(const Offer& /*offer*/) {}
  virtual Time seen_at(const store::Item& item) const { return item.seen_at; }

  store::Sql& sql() const { return sql_; }
  void set_time(Time now) { now_ = now; }

 private:
  // An article with the rules that pass its title.
  struct Case {
    const Offer* offer;
    std::vector<const RuleSet::Entry*> rules;
    store::Item item;
  };

  std::vector<Case> shortlist(const std::vector<Offer>& offers);
  std::vector<const Case*> better_copies_first(const std::vector<Case>& cases) const;
  const char* decide(const Case& one);
  const char* record(const RuleSet::Entry& entry, const Case& one);
  std::vector<store::Item> items_of_copies(const std::vector<store::Id>& copies) const;
  void offer_again(const store::Item& item);
  Standing& standing_of(const RuleSet::Entry& rule);
  judge::Memory& memory_for(const RuleSet::Entry& rule, const store::Item& item);

  store::Sql& sql_;
  const RuleSet& rules_;
  const std::int64_t backlog_limit_;
  Time now_;
  std::map<store::Id, Standing> standings_;
  std::map<store::Id, store::Id> items_taken_;  // by the id that take() gave
};

}  // namespace weir::polling
