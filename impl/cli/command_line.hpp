#pragma once

#include "cli/command.hpp"

namespace weir::cli {

// `words` are those after the command's own.
Result<Arguments> parse_arguments(const Command& command, Strings words);

// Returns the exit status, which is one of Exit.
int run(int argc, char** argv);

}  // namespace weir::cli
