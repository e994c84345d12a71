#include "subscribing/archive.hpp"

#include "base/url.hpp"
#include "polling/hit_pass.hpp"

namespace weir::subscribing {
namespace {

using delivery::Decision;
using delivery::Journal;
using store::HitState;

void decide_pending_hit(Journal& journal, const store::Hit& hit, Decision decision) {
  store::Grab grab = store::find_grab(journal.sql, hit.grab_id.value()).value();
  delivery::decide(journal, grab, decision);
}

// What is known about a hit before the transaction, which must not wait for a client.
struct Requeue {
  std::string uid;
  std::optional<store::Grab> grab;
  bool is_with_client = false;
};

Result<> requeue_hit(Journal& journal, const StoredSubscription& stored, const Requeue& asked,
                     const std::set<std::string>& waiting_links, bool allow_duplicate) {
  auto hit = TRY(known_hit(journal.sql, asked.uid));
  const std::string& link = hit.entry.download_url;
  if (hit.source_id != stored.source.id) {
    return fail_as("subscription.item_not_found", Errc::not_found, "this subscription has no item {}", hit.uid);
  }
  if (!is_magnet(link) && !parse_url(link)) {
    return fail_as("subscription.item_no_source", Errc::invalid, "it has no link to fetch");
  }
  const bool was_requeued_meanwhile = hit.grab_id != (asked.grab ? std::optional(asked.grab->id) : std::nullopt);
  const bool is_waiting = hit.grab_id && !store::find_grab(journal.sql, *hit.grab_id).value().is_settled();
  const bool was_delivered_meanwhile = asked.grab && !asked.grab->is_settled() && !is_waiting;
  if (!allow_duplicate && (asked.is_with_client || is_waiting || was_requeued_meanwhile || was_delivered_meanwhile ||
                           waiting_links.contains(link))) {
    return fail_as("subscription.item_duplicate", Errc::conflict,
                   "it is still in review, in the outbox or with its download client");
  }
  if (hit.state == HitState::pending) {
    decide_pending_hit(journal, hit, Decision::queue);
  } else {
    polling::grab_hit(journal, stored, hit, nullptr, true);
  }
  audit(journal, store::Action::requeue, stored.document.name, hit.entry.title,
        allow_duplicate ? "queued again, also if a duplicate" : "queued again");
  return {};
}

}  // namespace

Result<store::Hit> known_hit(store::Sql& sql, const std::string& uid) {
  if (auto hit = store::find_hit(sql, uid)) return *hit;
  return fail_as("subscription.item_not_found", Errc::not_found, "no item {}", uid);
}

Result<> decide_hit(Pipeline& pipeline, const std::string& hit, Decision decision) {
  return pipeline.outbox.transact([&](Journal& journal) -> Result<> {
    const auto found = TRY(known_hit(journal.sql, hit));
    if (found.state == HitState::pending) {
      decide_pending_hit(journal, found, decision);
    } else if (found.state != (decision == Decision::queue ? HitState::queued : HitState::dismissed)) {
      return fail_as("subscription.item_already_decided", Errc::conflict,
                     "the item is {} already; requeue takes it again",
                     names_of(found.state).at(static_cast<std::size_t>(found.state)));
    }
    return {};
  });
}

Result<std::size_t> decide_pending(Pipeline& pipeline, const std::string& subscription, Decision decision,
                                   std::optional<Instant> until, const std::optional<Strings>& hits) {
  std::set<std::string> wanted;
  if (hits) wanted.insert(hits->begin(), hits->end());
  return pipeline.outbox.transact([&](Journal& journal) -> Result<std::size_t> {
    auto pending = store::hits_of(journal.sql, TRY(find_subscription(journal.sql, subscription)).source.id,
                                  {HitState::pending, until});
    std::erase_if(pending, [&](const store::Hit& hit) { return hits && !wanted.contains(hit.uid); });
    for (const auto& hit : pending) decide_pending_hit(journal, hit, decision);
    return pending.size();
  });
}

Result<std::vector<Result<>>> requeue_hits(Pipeline& pipeline, const std::string& subscription, const Strings& hits,
                                           bool allow_duplicate) {
  std::vector<Requeue> requeues;
  TRY(pipeline.context.db.read([&](store::Sql& sql) {
    for (const auto& uid : hits) {
      requeues.push_back(
          {uid, store::find_grab(sql, store::find_hit(sql, uid).value_or(store::Hit{}).grab_id.value_or(0))});
    }
  }));
  for (auto& [uid, grab, is_with_client] : requeues) {
    is_with_client = !allow_duplicate && grab && grab->is_settled() && pipeline.outbox.may_still_be_there(*grab);
  }

  return pipeline.outbox.transact([&](Journal& journal) -> Result<std::vector<Result<>>> {
    const auto stored = TRY(find_subscription(journal.sql, subscription));
    std::set<std::string> waiting_links;
    for (const auto state : {store::GrabState::queued, store::GrabState::review}) {
      for (const auto& grab : store::grabs_in(journal.sql, state)) waiting_links.insert(grab.link);
    }
    std::vector<Result<>> outcomes;
    outcomes.reserve(requeues.size());
    for (const auto& asked : requeues) {
      outcomes.push_back(requeue_hit(journal, stored, asked, waiting_links, allow_duplicate));
    }
    return outcomes;
  });
}

Result<Cleared> clear_history(Pipeline& pipeline, const std::string& subscription) {
  return pipeline.context.db.write([&](store::Sql& sql) {
    return find_subscription(sql, subscription).map([&](StoredSubscription stored) {
      look_afresh(stored);
      store::save_subscription(sql, stored);
      return Cleared{store::clear_settled_hits(sql, stored.source.id), store::remove_runs(sql, stored.source.id)};
    });
  });
}

}  // namespace weir::subscribing
