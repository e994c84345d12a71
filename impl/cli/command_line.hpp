#pragma once

namespace weir::cli {

// Returns the exit status: 0, 1 when the command failed, 2 when the command line is wrong.
int run(int argc, char** argv);

}  // namespace weir::cli
