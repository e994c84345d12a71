#include "store/titles.hpp"

#include <array>

namespace weir::store {

std::vector<Headline> find_titles(Sql& sql, Titled kind, const std::function<bool(std::string_view)>& passes) {
  constexpr std::array statements{"SELECT id, date, title FROM items",
                                  "SELECT rowid, coalesce(published, discovered_at / 1000), title FROM hits",
                                  // The others only hold keys for the ledger, and stand for no title.
                                  "SELECT id, created_at, title FROM grabs WHERE source_id IS NOT NULL OR key != ''"};
  std::vector<Headline> found;
  for (Rows rows = sql.query(statements.at(static_cast<std::size_t>(kind))); rows.next();) {
    Headline row;
    std::string_view title;
    rows.read(row.id, row.date, title);
    if (passes(title)) found.push_back(std::move(row));
  }
  return found;
}

}  // namespace weir::store
