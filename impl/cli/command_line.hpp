#pragma once

namespace weir::cli {

// Returns the exit status, which is one of Exit.
int run(int argc, char** argv);

}  // namespace weir::cli
