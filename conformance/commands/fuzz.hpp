#pragma once

#include "conformance/harness/runner.hpp"

namespace conform {

struct FuzzPlan {
  Strings seeds;  // feeds to start from
  std::chrono::seconds time{60};
  int inputs = 0;  // stops sooner, after this many; 0 for no such limit
  Json fault;
};

struct Finding {
  std::string input;
  Result result;
  bool stands_alone = false;  // whether it also brings down a fresh server, and so could be shrunk
};

// The feeds in a folder, or the built-in ones for "".
Strings fuzz_seeds(const std::string& folder);
// Serves mutated feeds to the target until one crashes it, hangs it or makes its answers unreadable.
std::optional<Finding> fuzz_feeds(const FuzzPlan& plan, const RunOptions& options);

}  // namespace conform
