#include "base/time.hpp"

#include <fmt/chrono.h>

namespace weir {

std::string format_rfc2822(Time time) {
  return fmt::format("{:%a, %d %b %Y %H:%M:%S} +0000", fmt::gmtime(unix_seconds(time)));
}

std::string format_rfc3339(Time time) { return fmt::format("{:%Y-%m-%dT%H:%M:%S}Z", fmt::gmtime(unix_seconds(time))); }

}  // namespace weir
