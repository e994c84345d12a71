#pragma once

#include "base/time.hpp"
#include "store/database.hpp"

// A feed that came with another program's articles waits here for its first good fetch, and is not judged before it.
namespace weir::store {

// That program has dealt with all that the feed listed until then. The epoch means that it dropped nothing.
inline void note_import(Sql& sql, Id source, Time dealt_with_until) {
  sql.run("REPLACE INTO imports VALUES (?, ?)", source, dealt_with_until);
}

// Ends the wait. Nothing if there was none.
inline std::optional<Time> end_import(Sql& sql, Id source) {
  return sql.first<Time>("DELETE FROM imports WHERE source_id = ? RETURNING dealt_with_until", source);
}

}  // namespace weir::store
