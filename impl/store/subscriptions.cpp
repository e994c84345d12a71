#include "store/subscriptions.hpp"

#include <nlohmann/json.hpp>

#define SELECT_SUBSCRIPTIONS "SELECT * FROM sources JOIN subscriptions ON source_id = id "

namespace weir::store {

void read_row(Rows& rows, StoredSubscription& stored) {
  std::string_view document;
  read_row(rows, stored.source);
  rows.read(stored.source.id, document, stored.secret, stored.reviews_next, stored.created_at, stored.updated_at);
  stored.document = subscription::read_subscription(nlohmann::json::parse(document)).value();
}

std::vector<StoredSubscription> all_subscriptions(Sql& sql) {
  return sql.all<StoredSubscription>(SELECT_SUBSCRIPTIONS "ORDER BY path COLLATE NOCASE, id");
}

std::optional<StoredSubscription> find_subscription(Sql& sql, Id source) {
  return sql.one<StoredSubscription>(SELECT_SUBSCRIPTIONS "WHERE id = ?", source);
}

std::optional<StoredSubscription> subscription_with_uid(Sql& sql, const std::string& uid) {
  return sql.one<StoredSubscription>(SELECT_SUBSCRIPTIONS "WHERE uid = ?", uid);
}

void save_subscription(Sql& sql, StoredSubscription& stored) {
  Source& source = stored.source;
  source.is_subscription = true;
  source.path = stored.document.name;
  source.url = stored.document.url;
  source.interval = stored.document.interval;
  source.enabled = stored.document.enabled;
  save_source(sql, source);
  sql.run("REPLACE INTO subscriptions VALUES (?, ?, ?, ?, ?, ?)", source.id,
          subscription::write_subscription(stored.document).dump(), Blob{stored.secret}, stored.reviews_next,
          stored.created_at, stored.updated_at);
}

void remove_subscription(Sql& sql, Id source) {
  sql.run("DELETE FROM hits WHERE source_id = ?", source);
  sql.run("DELETE FROM seen WHERE source_id = ?", source);
  sql.run("DELETE FROM subscriptions WHERE source_id = ?", source);
  remove_runs(sql, source);
  remove_source(sql, source);
}

void read_row(Rows& rows, Run& run) {
  Id source = 0;
  rows.read(run.uid, source, run.started_at, run.finished_at, run.found, run.accepted, run.skipped, run.error,
            run.warning);
}

void add_run(Sql& sql, Id source, const Run& run) {
  sql.run("INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", run.uid, source, run.started_at, run.finished_at,
          run.found, run.accepted, run.skipped, run.error, run.warning);
  sql.run(
      "DELETE FROM runs WHERE rowid = (SELECT rowid FROM runs WHERE source_id = ? ORDER BY rowid DESC LIMIT 1 OFFSET "
      "1000)",
      source);
}

std::vector<Run> latest_runs(Sql& sql, Id source, std::int64_t limit) {
  return sql.all<Run>("SELECT * FROM runs WHERE source_id = ? ORDER BY rowid DESC LIMIT ?", source, limit);
}

std::int64_t count_runs(Sql& sql, Id source) {
  return *sql.first<std::int64_t>("SELECT count(*) FROM runs WHERE source_id = ?", source);
}

std::int64_t remove_runs(Sql& sql, Id source) { return sql.run("DELETE FROM runs WHERE source_id = ?", source); }

}  // namespace weir::store
