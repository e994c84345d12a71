#pragma once

#include <compare>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace weir::judge {

struct Episode {
  int season = 0;
  int number = 0;

  auto operator<=>(const Episode&) const = default;
};

// "1x2;8-15;30-;" or "S01E01-S01E10,S03E01-".
class EpisodeFilter {
 public:
  // Blank text gives an empty filter, which stands for none.
  static Result<EpisodeFilter> parse(std::string_view text);

  bool empty() const { return ranges_.empty(); }
  bool has(Episode episode) const;

 private:
  std::vector<std::pair<Episode, Episode>> ranges_;  // both ends included
};

}  // namespace weir::judge
