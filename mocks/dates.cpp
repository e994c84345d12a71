#include "mocks/dates.hpp"

#include <array>
#include <ctime>
#include <stdexcept>

namespace mocks {

std::int64_t unix_now() { return std::time(nullptr); }

std::string rfc2822(std::int64_t unix_time) {
  const std::time_t time = unix_time;
  std::tm parts{};
  std::array<char, 40> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%a, %d %b %Y %T +0000", gmtime_r(&time, &parts))};
}

std::int64_t parse_time(const std::string& text, const char* format) {
  std::tm parts{};
  if (strptime(text.c_str(), format, &parts) == nullptr) {
    throw std::runtime_error(std::string("expected: a time like ") + format + "\nactual:   " + text);
  }
  const long east = parts.tm_gmtoff;  // which timegm resets
  return timegm(&parts) - east;
}

}  // namespace mocks
