#include "polling/dry_run.hpp"

#include "store/ledger.hpp"

namespace weir::polling {

bool DryRun::is_known(const store::Source& source, const store::Item& item) {
  for (const auto& key : store::ledger::each_key(store::ledger::keys_of(source, item.entry))) {
    std::optional<store::Id> holder;
    if (claims_.contains(key) && !replaced_.contains(claims_.at(key))) holder = claims_.at(key);
    for (const store::Grab& grab : store::ledger::holders(sql(), key)) {
      if (stands(grab)) holder = grab.id;
    }
    if (!holder) continue;
    claim(source, item, *holder);
    return true;
  }
  return false;
}

// A prospect stands in for its grab under the negative of its item's id.
store::Id DryRun::take(const Verdict& verdict) {
  const store::Item& item = verdict.item;
  const judge::Rule& rule = verdict.rule.compiled->rule();
  for (const store::Id beaten : verdict.taking.replaces) {
    replaced_.insert(beaten);
    prospects_.erase(-beaten);
  }
  replaced_.erase(-item.id);  // one rule may take what another has let go
  prospects_[item.id] = {
      item.id,   item.source_id,  item.entry.title,           item.date,
      rule.name, verdict.is_held, verdict.taking.waits_until, judge::options_for(rule, item.entry.title).save_path};
  claim(verdict.source, item, -item.id);
  return -item.id;
}

void DryRun::claim(const store::Source& source, const store::Item& item, store::Id holder) {
  for (const auto& key : store::ledger::each_key(store::ledger::keys_of(source, item.entry))) {
    if (!claims_.contains(key) || replaced_.contains(claims_.at(key))) claims_[key] = holder;
  }
}

}  // namespace weir::polling
