#include "store/schema.hpp"

#include <array>
#include <stdexcept>

#include "runtime/files.hpp"
#include "runtime/log.hpp"

namespace weir::store {
namespace {

// A released one never changes.
// Times are Unix seconds, but those of hits and runs are milliseconds. The C++ structs beside this file explain the
// columns.
constexpr std::array migrations{R"sql(
CREATE TABLE facts (name TEXT PRIMARY KEY, value);
INSERT INTO facts VALUES ('rules_revision', 0), ('last_item', 0);

CREATE TABLE categories (
  id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, save_path TEXT NOT NULL, mode INTEGER NOT NULL);
CREATE TABLE folders (path TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE imports (source_id INTEGER PRIMARY KEY REFERENCES sources ON DELETE CASCADE, dealt_with_until INTEGER NOT NULL);
CREATE TABLE host_holds (host TEXT PRIMARY KEY, until INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE sources (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  uid TEXT NOT NULL, path TEXT NOT NULL, url TEXT NOT NULL, scope BLOB NOT NULL,
  interval INTEGER NOT NULL, title TEXT NOT NULL, last_poll INTEGER, retry_at INTEGER, last_error TEXT NOT NULL,
  failures INTEGER NOT NULL, primed INTEGER NOT NULL, is_local INTEGER NOT NULL, needs_judging INTEGER NOT NULL,
  etag TEXT NOT NULL, last_modified TEXT NOT NULL, digest BLOB NOT NULL,
  is_subscription INTEGER NOT NULL, enabled INTEGER NOT NULL);
CREATE UNIQUE INDEX sources_by_uid ON sources (uid);
CREATE UNIQUE INDEX feeds_by_path ON sources (path) WHERE NOT is_subscription;
CREATE UNIQUE INDEX feeds_by_url ON sources (url) WHERE NOT is_subscription;
CREATE INDEX sources_to_judge ON sources (id) WHERE needs_judging;
CREATE TABLE scopes (url_hash BLOB PRIMARY KEY, scope BLOB NOT NULL) WITHOUT ROWID;

CREATE TABLE items (
  id INTEGER PRIMARY KEY, source_id INTEGER NOT NULL,
  read INTEGER NOT NULL, trimmed INTEGER NOT NULL, in_first_fetch INTEGER NOT NULL, date INTEGER NOT NULL,
  is_dated INTEGER NOT NULL, has_guid INTEGER NOT NULL, size INTEGER NOT NULL, title TEXT NOT NULL, guid TEXT NOT NULL,
  download_url TEXT NOT NULL, link TEXT NOT NULL, info_hash TEXT NOT NULL, author TEXT NOT NULL,
  category TEXT NOT NULL, description TEXT NOT NULL, seen_at INTEGER NOT NULL, seeders INTEGER,
  freeleech INTEGER NOT NULL);
CREATE INDEX items_by_source ON items (source_id, trimmed, date, id, read);

CREATE TABLE rules (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL UNIQUE, revision INTEGER NOT NULL, last_old_item INTEGER NOT NULL, last_match INTEGER,
  document TEXT NOT NULL);
CREATE TABLE episodes (
  rule_id INTEGER NOT NULL REFERENCES rules ON DELETE CASCADE, key TEXT NOT NULL, series TEXT NOT NULL,
  UNIQUE (rule_id, key, series));

CREATE TABLE grabs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  state INTEGER NOT NULL, hold INTEGER NOT NULL, reason TEXT NOT NULL, key TEXT NOT NULL, ledger_keys BLOB NOT NULL,
  source_id INTEGER, item_id INTEGER, rule_id INTEGER, rule TEXT NOT NULL, is_backlog INTEGER NOT NULL,
  title TEXT NOT NULL, link TEXT NOT NULL, from_local INTEGER NOT NULL, info_hash TEXT NOT NULL, size INTEGER NOT NULL,
  category TEXT NOT NULL, save_path TEXT NOT NULL, tags TEXT NOT NULL, paused INTEGER, priority INTEGER NOT NULL,
  password TEXT NOT NULL, created_at INTEGER NOT NULL, changed_at INTEGER NOT NULL, attempts INTEGER NOT NULL,
  next_attempt INTEGER NOT NULL, kind INTEGER, client TEXT NOT NULL, client_path TEXT NOT NULL,
  origin INTEGER NOT NULL, is_requeue INTEGER NOT NULL, is_download INTEGER NOT NULL);
CREATE INDEX grabs_by_state ON grabs (state);
CREATE INDEX grabs_by_rule ON grabs (rule_id, state);
CREATE TABLE payloads (
  grab_id INTEGER PRIMARY KEY, name TEXT NOT NULL, single_file INTEGER NOT NULL, bytes BLOB NOT NULL);
CREATE TABLE recipes (
  grab_id INTEGER PRIMARY KEY, kind TEXT NOT NULL, media_type TEXT NOT NULL, mirrors TEXT NOT NULL, attributes TEXT NOT NULL,
  api_url TEXT NOT NULL, secret BLOB NOT NULL, staged_in TEXT, staged_version TEXT NOT NULL);
CREATE TABLE ledger (key BLOB PRIMARY KEY, grab_id INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE events (
  id INTEGER PRIMARY KEY, at INTEGER NOT NULL, rule TEXT NOT NULL, title TEXT NOT NULL, info_hash TEXT NOT NULL,
  outcome INTEGER NOT NULL, detail TEXT NOT NULL, action INTEGER NOT NULL);
CREATE INDEX audit_events ON events (id) WHERE action >= 2;

CREATE TABLE subscriptions (
  source_id INTEGER PRIMARY KEY, document TEXT NOT NULL, secret BLOB NOT NULL, reviews_next INTEGER NOT NULL,
  created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL);
CREATE TABLE hits (
  uid TEXT NOT NULL UNIQUE, source_id INTEGER NOT NULL, discovered_at INTEGER NOT NULL, grab_id INTEGER,
  reason TEXT NOT NULL, key TEXT NOT NULL, title TEXT NOT NULL, url TEXT NOT NULL, published INTEGER, duration INTEGER,
  season INTEGER, episode INTEGER, size INTEGER NOT NULL, media_type TEXT NOT NULL, category TEXT NOT NULL,
  attributes TEXT NOT NULL, password TEXT NOT NULL, wanted TEXT NOT NULL, got TEXT NOT NULL);
CREATE INDEX hits_by_source ON hits (source_id, discovered_at, uid, grab_id);
CREATE TABLE seen (source_id INTEGER NOT NULL, key BLOB NOT NULL, hit TEXT, PRIMARY KEY (source_id, key)) WITHOUT ROWID;
CREATE TABLE runs (
  uid TEXT NOT NULL, source_id INTEGER NOT NULL, started_at INTEGER NOT NULL, finished_at INTEGER NOT NULL,
  found INTEGER NOT NULL, accepted INTEGER NOT NULL, skipped INTEGER NOT NULL, error TEXT NOT NULL, warning TEXT NOT NULL);
CREATE INDEX runs_by_source ON runs (source_id);

CREATE TABLE indexers (
  uid TEXT PRIMARY KEY, name TEXT NOT NULL, url TEXT NOT NULL, secret BLOB NOT NULL, categories TEXT NOT NULL,
  enabled INTEGER NOT NULL, list_style TEXT NOT NULL, created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL);
CREATE TABLE site_rules (id TEXT PRIMARY KEY, document TEXT NOT NULL, enabled INTEGER NOT NULL);
CREATE TABLE api_keys (
  uid TEXT PRIMARY KEY, name TEXT NOT NULL, scopes TEXT NOT NULL, created_at INTEGER NOT NULL, hash BLOB NOT NULL UNIQUE);

CREATE TABLE gateway_values (key TEXT PRIMARY KEY, expires INTEGER NOT NULL, value BLOB NOT NULL);  -- expires in ms
CREATE INDEX gateway_values_by_expiry ON gateway_values (expires);
CREATE TABLE gateway_cache (
  start INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, expires INTEGER NOT NULL, value BLOB NOT NULL);
CREATE INDEX gateway_cache_by_expiry ON gateway_cache (expires);
CREATE TABLE gateway_spending (
  budget TEXT, returns INTEGER, units INTEGER NOT NULL, PRIMARY KEY (budget, returns)) WITHOUT ROWID;
)sql"};

}  // namespace

std::span<const char* const> all_migrations() { return migrations; }

void migrate(Sql& sql, const std::filesystem::path& copy, std::span<const char* const> steps) {
  const auto found = sql.first<std::size_t>("PRAGMA user_version").value_or(0);
  if (found > steps.size()) {
    sql.skip_last_checkpoint();
    throw std::runtime_error(
        fmt::format("it has format {}, from a newer Weir; this one reads up to {}", found, steps.size()));
  }
  if (found > 0 && found < steps.size() && !copy.empty()) {
    copy_database(sql, copy);
    log::info("upgrading the database; it was copied to {}", copy.string());
  }
  // The log is not cut below its usual length, because syncing a file that grows costs far more.
  sql.run_script(R"sql(
    PRAGMA page_size = 8192; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;
    PRAGMA temp_store = MEMORY; PRAGMA secure_delete = FAST; PRAGMA wal_autocheckpoint = 3000;
    PRAGMA journal_size_limit = 33554432)sql");
  if (found == steps.size()) return;
  sql.run_script("BEGIN IMMEDIATE");
  for (const char* step : steps.subspan(found)) sql.run_script(step);
  sql.run_script(fmt::format("PRAGMA user_version = {}; COMMIT", steps.size()));
}

void copy_database(Sql& sql, const std::filesystem::path& copy) {
  const ScratchFolder scratch(copy.parent_path());
  const Path staged = scratch.path() / "copy";
  sql.run("VACUUM INTO ?", staged.string());
  std::filesystem::permissions(staged, std::filesystem::perms(0600));
  if (const auto synced = sync_file(staged); !synced) throw std::runtime_error(synced.error().message);
  std::filesystem::rename(staged, copy);
}

}  // namespace weir::store
