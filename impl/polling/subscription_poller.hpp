#pragma once

#include "delivery/outbox.hpp"
#include "sources/kind.hpp"

namespace weir::polling {

// One poll of a subscription, of any kind, up to the transaction that holds its hits, its grabs and its run.
// Thread-safe.
class SubscriptionPoller {
 public:
  SubscriptionPoller(const delivery::Context& context, delivery::Egress& egress, delivery::Outbox& outbox)
      : context_(context), egress_(egress), outbox_(outbox) {}

  // A failed poll is stored as a run, so an error here is the database's.
  Result<> poll(store::Id id, std::stop_token stop);
  // Reduces old skipped and dismissed hits to their keys.
  Result<> compact();

 private:
  const delivery::Context& context_;
  delivery::Egress& egress_;
  delivery::Outbox& outbox_;
};

}  // namespace weir::polling
