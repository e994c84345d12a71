#include "base/time.hpp"

#include <cctz/time_zone.h>
#include <fmt/chrono.h>

namespace weir {

std::string format_rfc2822(Time time) {
  return fmt::format("{:%a, %d %b %Y %H:%M:%S} +0000", fmt::gmtime(unix_seconds(time)));
}

std::string format_rfc3339(Time time) { return fmt::format("{:%Y-%m-%dT%H:%M:%S}Z", fmt::gmtime(unix_seconds(time))); }

std::string format_instant(Instant instant) {
  return cctz::format(instant == std::chrono::floor<Seconds>(instant) ? "%Y-%m-%dT%H:%M:%SZ" : "%Y-%m-%dT%H:%M:%E3SZ",
                      instant, cctz::utc_time_zone());
}

std::optional<Instant> parse_rfc3339(const std::string& text) {
  Instant instant;
  if (!cctz::parse("%E4Y-%m-%dT%H:%M:%E*S%Ez", text, cctz::utc_time_zone(), &instant)) return std::nullopt;
  return instant;
}

}  // namespace weir
