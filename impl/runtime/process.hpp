#pragma once

#include <stop_token>

#include "base/text.hpp"
#include "base/time.hpp"
#include "runtime/files.hpp"

namespace weir {

struct Command {
  Strings arguments;  // the first is the program, looked for on PATH unless it has a slash
  Fields environment;
  Path folder;
  Millis time_limit;
  std::size_t most_output_bytes;
};

// Runs it with no shell and no input, and returns its output. Of the daemon's environment it gets only PATH, HOME, TZ,
// TMPDIR and the locale, and none of its files. Whatever it started is killed when it ends, or the daemon does.
// The error reads on from the program's name: "exited with status 3: the end of its error output".
Result<std::string> run_command(const Command& command, std::stop_token stop);

bool is_on_path(const std::string& program);

}  // namespace weir
