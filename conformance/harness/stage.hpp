#pragma once

#include "conformance/harness/target.hpp"
#include "conformance/harness/transcript.hpp"

namespace conform {

// What holds for a whole run.
struct RunOptions {
  Target target;
  std::chrono::milliseconds patience{30000};
  unsigned seed = 1;
  int jobs = 1;
  bool verbose = false;
  std::string mock_bind;  // "" gives each mock a loopback address of its own
  std::string mock_host;
  std::string save_root;                         // on the server's side, for a server that the suite did not start
  std::chrono::milliseconds longest_pause{100};  // between two looks at a condition
};

// What the parts of one running case share.
struct Stage {
  const RunOptions& options;
  Json fault;  // a seeded fault from conformance/faults, or absent
  std::string folder;
  std::string host;     // a loopback address that no other case uses
  Variables variables;  // for the target's templates
  Transcript transcript;

  const Target& target() const { return options.target; }
  void need(const std::string& capability) const {
    if (!target().capabilities.contains(capability)) throw Unsupported(capability);
  }
  bool wait_for(const std::function<bool()>& condition, int patiences = 1) const {
    return conform::wait_for(condition, patiences * options.patience, options.longest_pause);
  }
  // How to run a command of the target: with a bare environment, and its output in `log_file`.
  Launch launch(const Json& command, const Variables& values, const std::string& log_file) const;
};

}  // namespace conform
