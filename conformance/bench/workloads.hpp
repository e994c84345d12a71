#pragma once

#include "conformance/harness/case.hpp"
#include "conformance/harness/process.hpp"
#include "mocks/workload.hpp"

namespace conform {

// Each workload is one run on a fresh server. It throws when the server's work is wrong, however fast it was.

// The figures of one run, in the order in which they were measured.
struct Figures {
  // `name` ends with the unit. `bytes` is the size of the answer that was timed, if there was one.
  void add(const std::string& name, double value, std::size_t bytes = 0) {
    all.push_back({{"name", name}, {"value", value}, {"bytes", bytes}});
  }
  std::vector<Json> all;
  Strings problems;  // of steps that went wrong, and so have no figure
};

// Feeds and rules through /api/v2. Each rule watches `feeds_per_rule` feeds. The ledger is filled beforehand.
void bench_feeds(Case& c, const mocks::Workload& load, int feeds_per_rule, int ledger_entries, Figures& figures);

// Newznab searches over five indexers, with nginx serving the same answer as the ceiling. Needs nginx and wrk.
void bench_searches(Case& c, int seconds, int connections, Figures& figures);

// Each call of interfaces.toml that the target has, on the state of that name in the same file.
void bench_interfaces(Case& c, const std::string& size, Figures& figures);

// Imports that many seeded info hashes as taken, the first of them being `known`. Needs the capability "import".
void fill_ledger(Case& c, int entries, const std::string& known = "");

// The server's client, without the cost of a transcript.
Client unrecorded_api(Case& c);

using BenchClock = std::chrono::steady_clock;
double ms_since(BenchClock::time_point start, BenchClock::time_point end = BenchClock::now());
double median_of(std::vector<double> values);
// The processor time of a process so far, in milliseconds.
double cpu_ms_of(int pid);
double resident_mib_of(int pid);

}  // namespace conform
