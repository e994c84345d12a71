#include "store/events.hpp"

namespace weir::store {

void read_row(Rows& rows, Event& e) {
  Id id = 0;
  rows.read(id, e.at, e.rule, e.title, e.info_hash, e.outcome, e.detail, e.action);
}

void add_event(Sql& sql, const Event& e) {
  sql.run("INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", e.at, e.rule, e.title, e.info_hash, e.outcome,
          e.detail, e.action);
  sql.run("DELETE FROM events WHERE id = ? - 10000 AND action < 2", sql.last_id());
  // Beyond the 500 that the activity log shows, a month is kept. Two go for each that comes, which catches up.
  sql.run(
      "DELETE FROM events WHERE id IN (SELECT id FROM events WHERE action < 2 ORDER BY id LIMIT 2) AND id <= ? - 500 "
      "AND at < ?",
      sql.last_id(), e.at - 30 * 24h);
  if (e.action < Action::requeue) return;
  sql.run(
      "DELETE FROM events WHERE id = (SELECT id FROM events WHERE action >= 2 ORDER BY id DESC LIMIT 1 OFFSET 10000)");
}

std::vector<Event> latest_events(Sql& sql, std::int64_t limit) {
  return sql.all<Event>("SELECT * FROM events ORDER BY id DESC LIMIT ?", limit);
}

std::vector<Event> latest_audit_events(Sql& sql, std::int64_t limit) {
  return sql.all<Event>("SELECT * FROM events WHERE action >= 2 ORDER BY id DESC LIMIT ?", limit);
}

}  // namespace weir::store
