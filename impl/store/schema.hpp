#pragma once

#include "store/database.hpp"

namespace weir::store {

// Sets up the writing connection and applies the migrations that the file lacks. Throws if that is not possible.
void migrate(Sql& sql);

}  // namespace weir::store
