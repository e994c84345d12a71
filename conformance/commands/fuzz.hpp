#pragma once

#include "conformance/harness/runner.hpp"

namespace conform {

struct FuzzPlan {
  Strings seeds;  // feeds to start from
  std::chrono::seconds time{60};
  int inputs = 0;      // stops sooner, after this many; 0 for no such limit
  std::string folder;  // for a finding
  std::chrono::seconds shrinking{600};
  int cuts = 0;  // stops shrinking sooner, after this many; 0 for no such limit
  Json fault;
};

struct Finding {
  std::string input;
  Result result;
  bool stands_alone = false;  // whether it also brings down a fresh server, and so could be shrunk
  std::string file;
};

// The feeds in a folder, or the built-in ones for "".
Strings fuzz_seeds(const std::string& folder);
// Serves mutated feeds to the target until one crashes it, hangs it or makes its answers unreadable, and saves
// that one as small as it can.
std::optional<Finding> fuzz_feeds(const FuzzPlan& plan, const RunOptions& options);

}  // namespace conform
