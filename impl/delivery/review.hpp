#pragma once

#include "delivery/outbox.hpp"

namespace weir::delivery {

enum class Decision { queue, dismiss };

// For a grab that is in review.
void decide(Journal& journal, store::Grab& grab, Decision decision);
// Errc::conflict if it is not in review, so nothing is decided twice.
Result<store::Grab> decide_one(Outbox& outbox, store::Id id, Decision decision);
// Returns how many it decided.
Result<std::size_t> decide_all(Outbox& outbox, const store::GrabFilter& filter, Decision decision);

}  // namespace weir::delivery
