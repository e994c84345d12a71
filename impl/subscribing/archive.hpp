#pragma once

#include "delivery/review.hpp"
#include "store/hits.hpp"
#include "subscribing/subscriptions.hpp"

// Decisions about a subscription's hits. A pending hit is a grab in review, so none is decided twice.
namespace weir::subscribing {

Result<store::Hit> known_hit(store::Sql& sql, const std::string& uid);

// Saying again what was decided changes nothing. Saying the opposite is a conflict.
Result<> decide_hit(Pipeline& pipeline, const std::string& hit, delivery::Decision decision);
// The pending hits that were found up to `until` and are among `hits`. Returns how many those were.
Result<std::size_t> decide_pending(Pipeline& pipeline, const std::string& subscription, delivery::Decision decision,
                                   std::optional<Instant> until, const std::optional<Strings>& hits);

// For each hit, whether it was queued again. One that is still on its way or with its client needs `allow_duplicate`.
Result<std::vector<Result<>>> requeue_hits(Pipeline& pipeline, const std::string& subscription, const Strings& hits,
                                           bool allow_duplicate);

struct Cleared {
  std::int64_t hits;
  std::int64_t runs;
};
// Pending hits stay.
Result<Cleared> clear_history(Pipeline& pipeline, const std::string& subscription);

}  // namespace weir::subscribing
