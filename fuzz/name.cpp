#include "release/name.hpp"
#include <algorithm>
#include "base/text.hpp"
#include "judge/save_path.hpp"
#include "support/target.hpp"

namespace weir::fuzz {

void check(std::string_view input) {
  for (const release::Name& name : {release::parse_plain_name(input), release::parse_name(input)}) {
    require(std::ranges::is_sorted(name.episodes) && std::ranges::is_sorted(name.absolute), "numbers ascend");
    require(name.episodes.empty() || name.season, "episodes have a season");
    require(!name.air_date || name.air_date->ok(), "an air date exists");
    require(is_utf8(name.title) && is_utf8(name.group) && is_utf8(release::series_key(name.title)), "texts are UTF-8");
    const std::string folder = judge::fill_save_path("{title}", name);
    require(!folder.empty() && !folder.starts_with('.') && folder.find_first_of("/\\") == std::string::npos,
            "a title gives one visible folder name");
  }
}

}  // namespace weir::fuzz
