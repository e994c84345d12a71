#pragma once

#include <string>

namespace weir::judge {

// Why an item is not taken.
struct Rejection {
  std::string field;  // of the rule document, such as mustContain
  std::string wanted;
  std::string got;
  bool is_error = false;  // a pattern hit its match limit, so the answer is unknown

  bool operator==(const Rejection&) const = default;
};

}  // namespace weir::judge
