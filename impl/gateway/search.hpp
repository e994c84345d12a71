#pragma once

#include "gateway/page_cache.hpp"
#include "gateway/tokens.hpp"

namespace weir::gateway {

using Indexers = std::vector<std::shared_ptr<Indexer>>;

struct Absence {
  std::string indexer;
  Fault fault;
};

struct Results {
  std::vector<Offer> offers;
  std::size_t offset = 0;
  std::int64_t total = 0;
  std::vector<Absence> left_out;
  // Until then the same request has the same results, unless the shared state's version changes.
  Instant expires;
  std::vector<prometheus::Counter*> repeat_counters;  // what that request would add one to
};

// Asks the indexers in parallel, each within its own timeout. It fails only if none of those that could have did.
Outcome<Results> search_indexers(const Indexers& indexers, const Query& query, Protocol protocol, bool dedupe_by_title,
                                 PageCache& cache, const Services& services);

// Runs `job(0)` to `job(count - 1)` at once, the last one on this thread.
void in_parallel(Tasks& tasks, std::size_t count, const std::function<void(std::size_t)>& job);

}  // namespace weir::gateway
