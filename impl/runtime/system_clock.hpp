#pragma once

#include "base/time.hpp"

namespace weir {

class SystemClock final : public Clock {
 public:
  Instant instant() const override { return std::chrono::floor<Millis>(std::chrono::system_clock::now()); }
};

}  // namespace weir
