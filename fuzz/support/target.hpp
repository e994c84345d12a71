#pragma once

#include <string_view>

#include "base/error.hpp"

namespace weir::fuzz {

// Each target defines this. It is given every input.
void check(std::string_view input);

// Ends the run with a finding that names the invariant, unless that holds.
void require(bool holds, std::string_view invariant);
void require_equal(std::string_view got, std::string_view wanted, std::string_view invariant);
// Answers and logs hold the message, so it must be text.
void require_readable(const Error& error);

// Takes what comes before the first separator off the input, or all of it if there is none.
std::string_view take(std::string_view& input, std::string_view separator = "\n");

}  // namespace weir::fuzz
