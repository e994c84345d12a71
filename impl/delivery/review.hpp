#pragma once

#include "delivery/outbox.hpp"

namespace weir::delivery {

enum class Decision { queue, dismiss };

// Which of the grabs in review a decision is about. Each part that is set narrows it.
struct ReviewFilter {
  std::optional<std::vector<store::Id>> ids;
  std::optional<std::string> rule;
  std::optional<store::Id> until;  // the highest id that the caller has seen
};

// For a grab that is in review.
void decide(Journal& journal, store::Grab& grab, Decision decision);
// Errc::conflict if it is not in review, so nothing is decided twice.
Result<store::Grab> decide_one(Outbox& outbox, store::Id id, Decision decision);
// Returns how many it decided.
Result<std::size_t> decide_all(Outbox& outbox, const ReviewFilter& filter, Decision decision);

}  // namespace weir::delivery
