#pragma once

#include "release/name.hpp"

namespace weir::judge {

// Fills {title}, {season}, {season:02} and {year} from a release name; any other text stays as it is. A value is always
// part of one visible folder name, whatever the release is called.
std::string fill_save_path(std::string_view pattern, const release::Name& name);

}  // namespace weir::judge
