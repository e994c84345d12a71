#pragma once

#include <atomic>

#include "base/time.hpp"

namespace weir::test {

class ManualClock final : public Clock {
 public:
  Instant instant() const override { return Instant(Millis(millis_)); }
  void advance(Millis time) { millis_ += time.count(); }

 private:
  std::atomic<std::int64_t> millis_ = 1'790'000'000'000;
};

}  // namespace weir::test
