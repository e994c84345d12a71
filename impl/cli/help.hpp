#pragma once

#include "base/text.hpp"
#include "cli/command.hpp"

namespace weir::cli {

// Takes the words of the longest command off the front. Null stands for weir itself, here and below.
const Command* take_command(Strings& words);
std::string usage_of(const Command& command);
std::string help_for(const Command* command);

}  // namespace weir::cli
