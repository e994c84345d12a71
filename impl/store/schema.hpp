#pragma once

#include <span>

#include "store/database.hpp"

namespace weir::store {

// These throw what goes wrong.

// The file's user_version counts how many of these it has had.
std::span<const char* const> all_migrations();

// Sets up the writing connection and applies, as one transaction, the migrations that the file lacks. If it has had
// some, it is first copied to `copy`, unless that is empty. A file from a newer Weir is refused and left as it is.
void migrate(Sql& sql, const std::filesystem::path& copy, std::span<const char* const> steps = all_migrations());

// Replaces the file with one consistent state of the database, which only its owner can read.
void copy_database(Sql& sql, const std::filesystem::path& copy);

}  // namespace weir::store
