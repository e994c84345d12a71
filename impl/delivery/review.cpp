#include "delivery/review.hpp"

namespace weir::delivery {

void decide(Journal& journal, store::Grab& grab, Decision decision) {
  if (decision == Decision::dismiss) return journal.dismiss(grab);
  if (!journal.settle_if_episode_taken(grab)) journal.queue(grab);
}

Result<store::Grab> decide_one(Outbox& outbox, store::Id id, Decision decision) {
  return outbox.transact([&](Journal& journal) -> Result<store::Grab> {
    auto grab = store::find_grab(journal.sql, id);
    if (!grab) return fail(Errc::not_found, "no grab {}", id);
    if (grab->state != store::GrabState::review) return fail(Errc::conflict, "grab {} is not waiting for review", id);
    decide(journal, *grab, decision);
    return *grab;
  });
}

Result<std::size_t> decide_all(Outbox& outbox, const ReviewFilter& filter, Decision decision) {
  std::set<store::Id> ids;
  if (filter.ids) ids.insert(filter.ids->begin(), filter.ids->end());
  return outbox.transact([&](Journal& journal) {
    auto grabs = store::grabs_in(journal.sql, store::GrabState::review);
    std::erase_if(grabs, [&](const store::Grab& grab) {
      return (filter.ids && !ids.contains(grab.id)) || (filter.rule && grab.rule != *filter.rule) ||
             (filter.until && grab.id > *filter.until);
    });
    for (store::Grab& grab : grabs) decide(journal, grab, decision);
    return grabs.size();
  });
}

}  // namespace weir::delivery
