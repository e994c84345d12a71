#pragma once

#include <optional>
#include <string_view>

#include "base/time.hpp"

namespace weir::feed {

// RFC 822, ISO 8601, Unix seconds, and the looser spellings of real feeds. No zone means UTC.
// What is impossible (31 February) or could mean two instants (03/04/2026, IST) gives nothing.
std::optional<Time> parse_date(std::string_view text);

}  // namespace weir::feed
