#pragma once

#include "gateway/indexer.hpp"
#include "gateway/single_flight.hpp"

namespace weir::gateway {

// Gives an indexer's page from the cache, from an equal request that is in flight in any replica, or by asking.
// Only whole feeds are kept. Thread-safe.
class PageCache {
 public:
  struct Entry {
    std::shared_ptr<const Page> page;
    Instant expires;
    bool was_asked = false;  // whether this call cost a hit
  };

  Outcome<Entry> get(Indexer& indexer, const PageRequest& request, Millis deadline);

 private:
  SingleFlight<Outcome<Entry>> flights_;
};

}  // namespace weir::gateway
