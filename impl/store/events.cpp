#include "store/events.hpp"

namespace weir::store {

void read_row(Rows& rows, Event& e) { rows.read(e.at, e.rule, e.title, e.info_hash, e.outcome, e.detail); }

void add_event(Sql& sql, const Event& e) {
  sql.run("INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?)", e.at, e.rule, e.title, e.info_hash, e.outcome,
          e.detail);
  sql.run("DELETE FROM events WHERE id <= ? - 10000", sql.last_id());
}

std::vector<Event> latest_events(Sql& sql, std::int64_t limit) {
  return sql.all<Event>("SELECT at, rule, title, info_hash, outcome, detail FROM events ORDER BY id DESC LIMIT ?",
                        limit);
}

}  // namespace weir::store
