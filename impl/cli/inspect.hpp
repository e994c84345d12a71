#pragma once

#include <string>

#include "base/error.hpp"

namespace weir::cli {

struct InspectOptions {
  std::string source;
  std::string config;
  bool json = false;
};

Result<> inspect_feed(const InspectOptions& options);

}  // namespace weir::cli
