#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/time.hpp"

namespace weir::feed {

// Bytes from "1503238554", "1,503,238,554", "1.4 GiB" or "1,4 GB". KB, MB and GB count in 1024s, as trackers do.
// 0 if the text is no size.
std::int64_t parse_size(std::string_view text);
// Seconds, MM:SS or HH:MM:SS.
std::optional<Seconds> parse_duration(std::string_view text);

}  // namespace weir::feed
