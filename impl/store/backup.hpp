#pragma once

#include "runtime/files.hpp"
#include "store/database.hpp"

// A backup is one SQLite file: a copy of the database with one more table, which holds the files that go with it.
namespace weir::store {

struct PackedFile {
  std::string name;  // a relative path
  unsigned mode = 0600;
  std::string bytes;
};
using PackedFiles = std::vector<PackedFile>;

// One consistent state of a database that may be in use. It neither waits for a write nor delays one.
Result<> write_backup(const Path& database, const PackedFiles& files, const Path& backup);
// Checks the whole backup, makes a database of today's format from it, and returns its files.
Result<PackedFiles> unpack_backup(const Path& backup, const Path& database);
// Enters into `database` what `later` has taken and it has not, so that a restore repeats no download. Returns how
// many.
Result<std::int64_t> carry_ledger(const Path& later, const Path& database);

}  // namespace weir::store
