#pragma once

#include <bitset>

#include "base/error.hpp"
#include "base/time.hpp"

namespace weir::subscription {

// Five fields, or an alias such as @daily, as in crontab(5).
class Cron {
 public:
  // One that never fires is refused.
  static Result<Cron> parse(std::string_view text);

  // In the named zone, else in the system's. A time that daylight saving skips fires as the clock jumps, and one that
  // it repeats fires once. A schedule that runs in every hour just follows the clock.
  Time next_after(Time now, const std::string& zone = {}) const;

 private:
  using Field = std::bitset<60>;
  Field minutes_, hours_, days_, months_, weekdays_;
  bool takes_either_day_ = false;  // both kinds of day are restricted
};

}  // namespace weir::subscription
