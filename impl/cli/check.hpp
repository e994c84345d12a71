#pragma once

#include "cli/call.hpp"
#include "cli/daemon.hpp"

namespace weir::cli {

// Tries all that the daemon depends on, and prints a line for each as it goes. Fails if any of them does.
Result<> check_daemon(Call& call, Daemon& daemon);

}  // namespace weir::cli
