#include "store/sources.hpp"

#include "base/crypto.hpp"

// "]" follows the separator in byte order, so this is a range of the index.
#define PATH_WITHIN " path = ?1 OR (path > ?1 || '\\' AND path < ?1 || ']') "

namespace weir::store {

void read_row(Rows& rows, Source& s) {
  rows.read(s.id, s.uid, s.path, s.url, s.scope, s.interval, s.title, s.last_poll, s.retry_at, s.last_error, s.failures,
            s.primed, s.is_local, s.needs_judging, s.etag, s.last_modified, s.digest, s.is_subscription, s.enabled);
}

void save_source(Sql& sql, Source& s) {
  sql.run("REPLACE INTO sources VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", s.id,
          s.uid, s.path, s.url, Blob{s.scope}, s.interval, s.title, s.last_poll, s.retry_at, s.last_error, s.failures,
          s.primed, s.is_local, s.needs_judging, s.etag, s.last_modified, Blob{s.digest}, s.is_subscription, s.enabled);
  s.id = sql.last_id();
}

std::vector<Source> every_source(Sql& sql) { return sql.all<Source>("SELECT * FROM sources"); }

std::vector<Source> all_sources(Sql& sql) {
  return sql.all<Source>("SELECT * FROM sources WHERE NOT is_subscription ORDER BY path");
}

std::optional<Source> find_source(Sql& sql, Id id) { return sql.one<Source>("SELECT * FROM sources WHERE id = ?", id); }

std::optional<Source> source_with_url(Sql& sql, const std::string& url) {
  return sql.one<Source>("SELECT * FROM sources WHERE NOT is_subscription AND url = ?", url);
}

std::optional<Source> source_at(Sql& sql, const std::string& path) {
  return sql.one<Source>("SELECT * FROM sources WHERE NOT is_subscription AND path = ?", path);
}

std::vector<Source> sources_within(Sql& sql, const std::string& path) {
  return sql.all<Source>("SELECT * FROM sources WHERE NOT is_subscription AND (" PATH_WITHIN ")", path);
}

void remove_source(Sql& sql, Id id) {
  sql.run("DELETE FROM items WHERE source_id = ?", id);
  sql.run("DELETE FROM sources WHERE id = ?", id);
}

std::optional<std::string> scope_of_url(Sql& sql, const std::string& url) {
  return sql.first<std::string>("SELECT scope FROM scopes WHERE url_hash = ?", Blob{sha256(url)});
}

void remember_scope(Sql& sql, const Source& source) {
  sql.run("REPLACE INTO scopes VALUES (?, ?)", Blob{sha256(source.url)}, Blob{source.scope});
}

void mark_for_judging(Sql& sql, const Strings& urls) {
  for (const auto& url : urls) {
    sql.run(
        "UPDATE sources SET needs_judging = 1 WHERE NOT is_subscription AND url = ? AND NOT needs_judging"
        " AND EXISTS (SELECT 1 FROM items WHERE source_id = sources.id)",
        url);
  }
}

std::vector<Id> sources_to_judge(Sql& sql) {
  return sql.column<Id>("SELECT id FROM sources WHERE needs_judging AND id NOT IN (SELECT source_id FROM imports)");
}

Strings all_folders(Sql& sql) { return sql.column<std::string>("SELECT path FROM folders ORDER BY path"); }

bool is_folder(Sql& sql, const std::string& path) {
  return sql.first<bool>("SELECT 1 FROM folders WHERE path = ?", path).has_value();
}

void add_folder(Sql& sql, const std::string& path) { sql.run("INSERT OR IGNORE INTO folders VALUES (?)", path); }

Strings remove_folders(Sql& sql, const std::string& path) {
  return sql.column<std::string>("DELETE FROM folders WHERE" PATH_WITHIN "RETURNING path", path);
}

void save_host_hold(Sql& sql, const std::string& host, Time until) {
  sql.run("REPLACE INTO host_holds VALUES (?, ?)", host, until);
}

std::vector<std::pair<std::string, Time>> current_host_holds(Sql& sql, Time now) {
  sql.run("DELETE FROM host_holds WHERE until <= ?", now);
  std::vector<std::pair<std::string, Time>> holds;
  for (Rows rows = sql.query("SELECT * FROM host_holds"); rows.next();) {
    auto& [host, until] = holds.emplace_back();
    rows.read(host, until);
  }
  return holds;
}

}  // namespace weir::store
