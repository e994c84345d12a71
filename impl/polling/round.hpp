#pragma once

#include "polling/pipeline.hpp"

namespace weir::polling {

struct Round {
  std::int64_t polled = 0;
  std::int64_t failed = 0;  // of those
  std::int64_t delivered = 0;
  std::int64_t stuck = 0;  // left in the outbox after a failure
  std::int64_t in_review = 0;
};

// Starts the pipeline, and returns once what is due now has been polled, and each grab has had an attempt.
Result<Round> run_round(Pipeline& pipeline);

}  // namespace weir::polling
