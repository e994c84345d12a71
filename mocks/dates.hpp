#pragma once

#include <cstdint>
#include <string>

namespace mocks {

std::int64_t unix_now();
// "Mon, 21 Sep 2026 14:13:20 +0000"
std::string rfc2822(std::int64_t unix_time);
// The Unix time of a text in a format of strptime(3), in UTC unless it has %z. Throws std::runtime_error on any other.
std::int64_t parse_time(const std::string& text, const char* format);

}  // namespace mocks
