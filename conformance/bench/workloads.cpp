#include "conformance/bench/workloads.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace conform {

void fill_ledger(Case& c, int entries, const std::string& known) {
  c.need("import");
  constexpr int batch = 50'000;
  for (int first = 0; first < entries; first += batch) {
    std::string hashes;
    for (int entry = first; entry < std::min(entries, first + batch); ++entry) {
      hashes += entry == first ? "\"" : "\",\"";
      hashes += entry == 0 && !known.empty() ? known : fmt::format("{:020x}{:020x}", c.seed(), entry);
    }
    const std::string body = R"({"program": "bench", "feeds": [], "info_hashes": [)" + hashes + "\"]}";
    unrecorded_api(c).send({"POST", "/api/v1/import", {{"Content-Type", "application/json"}}, body}).required();
  }
}

Client unrecorded_api(Case& c) {
  Client api = c.api();
  api.transcript = nullptr;
  return api;
}

double ms_since(BenchClock::time_point start, BenchClock::time_point end) {
  return std::chrono::duration<double, std::milli>(end - start).count();
}

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

double cpu_ms_of(int pid) {
  clockid_t clock{};
  timespec used{};
  if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &used) != 0) {
    throw std::runtime_error("the server's process is gone");
  }
  return static_cast<double>(used.tv_sec) * 1e3 + static_cast<double>(used.tv_nsec) / 1e6;
}

double resident_mib_of(int pid) { return static_cast<double>(kilobytes_of(pid, "VmRSS")) / 1024; }

}  // namespace conform
