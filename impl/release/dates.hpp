#pragma once

#include <chrono>
#include <optional>

#include "release/tokens.hpp"

// The ways to write the day of a broadcast. Each function looks at the tokens from `at` on.
namespace weir::release {

using Date = std::optional<std::chrono::year_month_day>;

// 2026.09.21 or 21.09.2026; 09.21.2026 where it can be nothing else.
Date date_at(const Tokens& tokens, int at);
// 20260921, 260921, 2026.21.09, "21st Sep 2026" and "Sep 21, 2026". Sets `end` to the token after it.
Date loose_date(const Tokens& tokens, int at, int& end);

}  // namespace weir::release
