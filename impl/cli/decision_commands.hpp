#pragma once

#include "cli/call.hpp"

namespace weir::cli {

// One line for each name: those given, else those on standard input.
Result<> inspect_names(Call& call);

}  // namespace weir::cli
