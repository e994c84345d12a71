#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace weir {

using namespace std::chrono_literals;
using Seconds = std::chrono::seconds;
using Millis = std::chrono::milliseconds;
using Time = std::chrono::sys_seconds;          // what is stored and shown
using Instant = std::chrono::sys_time<Millis>;  // what is waited for

class Clock {
 public:
  virtual ~Clock() = default;
  virtual Instant instant() const = 0;
  Time now() const { return std::chrono::floor<Seconds>(instant()); }
};

inline std::int64_t unix_seconds(Time time) { return time.time_since_epoch().count(); }
std::string format_rfc2822(Time time);        // Mon, 21 Sep 2026 14:13:20 +0000
std::string format_instant(Instant instant);  // as below, with milliseconds unless they are 0
std::optional<Instant> parse_rfc3339(const std::string& text);
std::string format_rfc3339(Time time);  // 2026-09-21T14:13:20Z

}  // namespace weir
