#pragma once

#include "conformance/harness/case.hpp"
#include "mocks/workload.hpp"

namespace conform {

// Each workload is one run on a fresh server. It throws when the server's work is wrong, however fast it was.

// Notes a figure, under a name that ends with its unit.
using Measure = std::function<void(const std::string& name, double value)>;

// Feeds and rules through /api/v2. Each rule watches `feeds_per_rule` feeds.
void bench_feeds(Case& c, const mocks::Workload& load, int feeds_per_rule, const Measure& measure);

// Newznab searches over five indexers, with nginx serving the same answer as the ceiling. Needs nginx and wrk.
void bench_searches(Case& c, int seconds, int connections, const Measure& measure);

// The processor time of a process so far, in milliseconds.
double cpu_ms_of(int pid);
double resident_mib_of(int pid);

}  // namespace conform
