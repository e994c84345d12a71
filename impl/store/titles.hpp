#pragma once

#include "store/items.hpp"

namespace weir::store {

// What has a title that can be looked for.
enum class Titled { item, hit, grab };

// The ids of the rows whose title passes, with their dates, in no order.
std::vector<Headline> find_titles(Sql& sql, Titled kind, const std::function<bool(std::string_view)>& passes);

}  // namespace weir::store
