#pragma once

#include <string>

namespace weir::judge {

// Why an item is not taken.
struct Rejection {
  std::string field;  // of the rule document, such as mustContain
  std::string wanted;
  std::string got;
  bool is_error = false;   // a pattern hit its match limit, so the answer is unknown
  bool is_repeat = false;  // the rule has a copy of this episode

  bool operator==(const Rejection&) const = default;
};

// As a clause, such as: minSeeders wants "at least 5", got "2".
std::string describe(const Rejection& rejection);

}  // namespace weir::judge
