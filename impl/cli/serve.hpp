#pragma once

#include <string>

#include "base/error.hpp"

namespace weir::cli {

struct ServeOptions {
  std::string config;
  std::string data_dir;
  std::string listen;
  bool search_only = false;
};

// Returns after SIGTERM or SIGINT.
Result<> serve(const ServeOptions& options);

}  // namespace weir::cli
