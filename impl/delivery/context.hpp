#pragma once

#include "config/settings.hpp"
#include "net/fetcher.hpp"
#include "runtime/metrics.hpp"
#include "runtime/tasks.hpp"
#include "store/database.hpp"
#include "store/vault.hpp"

namespace weir::gateway {
class Gateway;
}

namespace weir::delivery {

// The edges that the pipeline works with. They outlive it.
struct Context {
  const config::Settings& settings;
  const Clock& clock;
  store::Database& db;
  Tasks& tasks;
  Metrics& metrics;
  net::Fetcher& source_fetcher;   // sends each site its credentials
  net::Fetcher& service_fetcher;  // for the operator's own clients and webhook, which get none of those
  const store::Vault& vault;
  gateway::Gateway& gateway;
  Path scripts;
};

}  // namespace weir::delivery
