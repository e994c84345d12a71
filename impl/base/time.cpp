#include "base/time.hpp"

#include <cctz/time_zone.h>
#include <fmt/chrono.h>
#include <fmt/compile.h>

namespace weir {

std::string format_rfc2822(Time time) {
  constexpr std::string_view weekdays = "MonTueWedThuFriSatSun";
  constexpr std::string_view months = "JanFebMarAprMayJunJulAugSepOctNovDec";
  const cctz::civil_second at = cctz::civil_second() + unix_seconds(time);
  return fmt::format(FMT_COMPILE("{}, {:02} {} {:04} {:02}:{:02}:{:02} +0000"),
                     weekdays.substr(static_cast<std::size_t>(cctz::get_weekday(cctz::civil_day(at))) * 3, 3), at.day(),
                     months.substr(static_cast<std::size_t>(at.month() - 1) * 3, 3), at.year(), at.hour(), at.minute(),
                     at.second());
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
