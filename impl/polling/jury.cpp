#include "polling/jury.hpp"

#include <algorithm>

#include "delivery/rule_memory.hpp"

namespace weir::polling {
namespace {

constexpr Seconds backlog_window = 10min;

bool is_old(const RuleSet::Entry& rule, const store::Item& item) {
  return item.in_first_fetch || item.id <= rule.last_old_item;
}

}  // namespace

void add_offers(std::vector<Offer>& offers, const store::Source& source, std::vector<store::Headline> articles) {
  std::ranges::sort(articles, {}, [](const store::Headline& article) { return std::pair(article.date, article.id); });
  for (auto& article : articles) offers.push_back({&source, std::move(article)});
}

std::map<std::string_view, int> Jury::judge_all(const std::vector<Offer>& offers) {
  const auto cases = shortlist(offers);
  std::map<std::string_view, int> counts;
  if (cases.size() < offers.size()) counts["rejected"] = static_cast<int>(offers.size() - cases.size());
  for (std::size_t turn = 0; const Case* one : better_copies_first(cases)) {
    on_turn(*cases[turn++].offer);
    ++counts[decide(*one)];
  }
  return counts;
}

// Most titles end here, before anything more is read about them.
std::vector<Jury::Case> Jury::shortlist(const std::vector<Offer>& offers) {
  std::vector<Case> cases;
  const store::Source* source = nullptr;
  judge::RuleBook::Selection selection;
  for (const Offer& offer : offers) {
    if (std::exchange(source, offer.source) != offer.source) selection = rules_.book.for_feed(source->url);
    std::vector<const RuleSet::Entry*> passed;
    for (const judge::CompiledRule* rule : selection.candidates(offer.article.title)) {
      const auto rejection = rule->check_title(offer.article.title);
      if (!rejection) passed.push_back(&rules_.entry_of(rule));
      if (rejection && rejection->is_error) on_error(rule->rule(), offer.article.title, *rejection);
    }
    if (!passed.empty()) cases.push_back({&offer, std::move(passed), store::find_item(sql_, offer.article.id).value()});
  }
  return cases;
}

// The copies of one episode change places among themselves, so everything else keeps its order.
std::vector<const Jury::Case*> Jury::better_copies_first(const std::vector<Case>& cases) const {
  struct Rival {
    std::size_t place;
    std::tuple<std::size_t, int> merit;  // less is better
  };
  std::vector<const Case*> order;
  std::map<std::tuple<std::pair<store::Id, Time>, std::string, judge::Copy::Unit, int, int, int>, std::vector<Rival>>
      contests;
  for (const Case& one : cases) {
    const auto comparing = std::ranges::find_if(one.rules, [&](const RuleSet::Entry* entry) {
      return entry->compiled->rule().compares_copies() && !entry->compiled->check_item(one.item.entry);
    });
    const auto copy = comparing == one.rules.end()
                          ? std::nullopt
                          : judge::copy_of((*comparing)->compiled->rule(), one.item.entry.title);
    if (copy) {
      contests[{poll_of(one.item), copy->series, copy->unit, copy->season, copy->first, copy->last}].push_back(
          {order.size(), {copy->rank, -copy->revision}});
    }
    order.push_back(&one);
  }
  for (const auto& [episode, rivals] : contests) {
    auto ranked = rivals;
    std::ranges::stable_sort(ranked, {}, &Rival::merit);
    for (std::size_t at = 0; at < rivals.size(); ++at) order[rivals[at].place] = &cases[ranked[at].place];
  }
  return order;
}

const char* Jury::decide(const Case& one) {
  if (is_known(*one.offer->source, one.item)) return "known";
  for (const RuleSet::Entry* rule : one.rules) {
    const auto rejection = check(*rule, one.item);
    if (!rejection) return record(*rule, one);
    on_rejection(*rule, one.item, *rejection);
  }
  return "rejected";
}

std::optional<judge::Rejection> Jury::check(const RuleSet::Entry& rule, const store::Item& item) {
  if (auto rejection = rule.compiled->check_title(item.entry.title)) return rejection;
  if (auto rejection = rule.compiled->check_item(item.entry)) return rejection;
  return memory_for(rule, item).check(item.entry.title, item.date);
}

const char* Jury::record(const RuleSet::Entry& entry, const Case& one) {
  const judge::Rule& rule = entry.compiled->rule();
  const store::Item& item = one.item;
  Standing& standing = standing_of(entry);
  Verdict verdict{entry, *one.offer->source, item, is_old(entry, item)};
  const auto copy = rule.compares_copies() ? judge::copy_of(rule, item.entry.title) : std::nullopt;
  if (copy) verdict.taking = memory_for(entry, item).plan_taking(*copy, seen_at(item), now_);
  const auto& [waits_until, replaces] = verdict.taking;
  const bool adds_to_backlog = verdict.is_old && replaces.empty();
  verdict.is_held = adds_to_backlog && backlog_limit_ > 0 && standing.backlog_taken >= backlog_limit_;
  if (verdict.is_held) verdict.taking = {};
  const auto freed = items_of_copies(replaces);
  const store::Id id = take(verdict);
  items_taken_[id] = item.id;

  for (judge::Memory* memory : {&standing.for_old_articles, &standing.for_new_articles}) {
    if (!replaces.empty()) memory->forget(*copy, replaces);
    if (rule.takes_episodes_once()) memory->remember(item.entry.title, id, waits_until);
    if (verdict.is_held) return "held";
    memory->last_match = now_;
  }
  standing.backlog_taken += adds_to_backlog ? 1 : 0;
  for (const store::Item& beaten : freed) offer_again(beaten);
  return "taken";
}

std::vector<store::Item> Jury::items_of_copies(const std::vector<store::Id>& copies) const {
  std::vector<store::Item> items;
  for (const store::Id id : copies) {
    const bool is_of_this_pass = items_taken_.contains(id);
    auto item =
        store::find_item(sql_, is_of_this_pass ? items_taken_.at(id) : store::find_grab(sql_, id)->item_id.value_or(0));
    if (item && (is_of_this_pass || !item->read)) items.push_back(*std::move(item));
  }
  return items;
}

// A copy that was replaced is free for the other rules.
void Jury::offer_again(const store::Item& item) {
  const store::Source source = store::find_source(sql_, item.source_id).value();
  const std::vector<Offer> offers{{&source, {item.id, item.date, item.entry.title}}};
  for (const Case& one : shortlist(offers)) decide(one);
}

Jury::Standing& Jury::standing_of(const RuleSet::Entry& rule) {
  const auto found = standings_.find(rule.id);
  return found != standings_.end() ? found->second : standings_.emplace(rule.id, load_standing(rule)).first->second;
}

judge::Memory& Jury::memory_for(const RuleSet::Entry& rule, const store::Item& item) {
  Standing& standing = standing_of(rule);
  judge::Memory& memory = is_old(rule, item) ? standing.for_old_articles : standing.for_new_articles;
  memory.end_waits(now_);
  return memory;
}

Jury::Standing Jury::load_standing(const RuleSet::Entry& rule) {
  return standing_from(rule, rule.compiled->rule().has_memory() ? store::history_of(sql_, rule.id) : judge::History{});
}

Jury::Standing Jury::standing_from(const RuleSet::Entry& rule, const judge::History& history) {
  const judge::Rule& own = rule.compiled->rule();
  const auto backlog_taken = store::count_backlog_taken(sql_, rule.id, now_ - backlog_window);
  if (!own.has_memory()) return {judge::Memory(own), judge::Memory(own), backlog_taken};
  auto memory = delivery::memory_with_grabs(sql_, rule.id, own, history, now_);
  judge::Memory with_backlog = memory;
  for (const auto state : {store::GrabState::review, store::GrabState::dismissed}) {
    for (const auto& grab : store::grabs_of_rule(sql_, rule.id, state)) {
      if (grab.hold == store::Hold::backlog) with_backlog.remember(grab.title, grab.id);
    }
  }
  return {std::move(memory), std::move(with_backlog), backlog_taken};
}

}  // namespace weir::polling
