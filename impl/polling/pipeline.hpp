#pragma once

#include "polling/scheduler.hpp"

namespace weir::polling {

// Everything between a source and a download client, wired together. Stop it, and let the context's tasks finish,
// before it is destroyed.
struct Pipeline {
  Pipeline(const delivery::Context& edges, delivery::Destinations destinations);

  Result<> start();
  void stop();

  const delivery::Context& context;
  delivery::Egress egress;
  delivery::Outbox outbox;
  Poller poller;
  SubscriptionPoller subscriptions;
  Scheduler scheduler;
};

}  // namespace weir::polling
