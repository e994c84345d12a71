#include "store/hits.hpp"

#include "base/crypto.hpp"
#include "base/url.hpp"

// From a GrabState to a HitState.
#define HIT_STATE " (CASE WHEN state IS NULL THEN 3 WHEN state = 1 THEN 0 WHEN state = 5 THEN 2 ELSE 1 END) "
#define FROM_HITS " FROM hits LEFT JOIN grabs ON grabs.id = grab_id "
#define SELECT_HITS "SELECT hits.*," HIT_STATE ", iif(state <= 1, grabs.reason, '')" FROM_HITS

namespace weir::store {
namespace {

std::string seen_key(const std::string& key) { return sha256(key).substr(0, 16); }

}  // namespace

void read_row(Rows& rows, Hit& h) {
  feed::Item& e = h.entry;
  std::string_view attributes;
  rows.read(h.uid, h.source_id, h.discovered_at, h.grab_id, h.reason, h.key, e.title, e.download_url, e.published,
            e.duration, e.season, e.episode, e.size, e.media_type, e.category, attributes, h.password, h.wanted, h.got,
            h.state, h.error);
  e.attributes = decode_query(attributes);
}

void save_hit(Sql& sql, const Hit& h) {
  const feed::Item& e = h.entry;
  sql.run("REPLACE INTO hits VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", h.uid, h.source_id,
          h.discovered_at, h.grab_id, h.reason, h.key, e.title, e.download_url, e.published, e.duration, e.season,
          e.episode, e.size, e.media_type, e.category, encode_query(e.attributes), h.password, h.wanted, h.got);
}

std::optional<Hit> find_hit(Sql& sql, const std::string& uid) { return sql.one<Hit>(SELECT_HITS "WHERE uid = ?", uid); }

std::optional<Hit> hit_in_row(Sql& sql, Id row) { return sql.one<Hit>(SELECT_HITS "WHERE hits.rowid = ?", row); }

std::vector<Hit> hits_of(Sql& sql, Id source, const HitQuery& query) {
  return sql.all<Hit>(SELECT_HITS "WHERE hits.source_id = ?1 AND discovered_at <= ?2 AND (?3 IS NULL OR" HIT_STATE
                                  "= ?3)"
                                  " ORDER BY discovered_at DESC, uid DESC LIMIT ?4 OFFSET ?5",
                      source, query.until.value_or(Instant::max()), query.state, query.limit, query.offset);
}

std::vector<Hit> hits_with_waiting_grabs(Sql& sql, Id source) {
  return sql.all<Hit>(SELECT_HITS "WHERE hits.source_id = ? AND state IN (?, ?)", source, GrabState::queued,
                      GrabState::review);
}

std::array<std::int64_t, 4> count_hits(Sql& sql, Id source, std::optional<Instant> until) {
  std::array<std::int64_t, 4> counts{};
  for (Rows rows = sql.query("SELECT" HIT_STATE ", count(*)" FROM_HITS
                             "WHERE hits.source_id = ? AND discovered_at <= ? GROUP BY 1",
                             source, until.value_or(Instant::max()));
       rows.next();) {
    std::size_t state = 0;
    rows.read(state);
    rows.read(counts.at(state));
  }
  return counts;
}

std::optional<Instant> newest_discovery(Sql& sql, Id source, std::optional<HitState> state) {
  const auto newest = hits_of(sql, source, {.state = state, .limit = 1});
  return newest.empty() ? std::nullopt : std::optional(newest.front().discovered_at);
}

std::optional<std::string> find_seen(Sql& sql, Id source, const std::string& key) {
  return sql.first<std::string>("SELECT hit FROM seen WHERE source_id = ? AND key = ?", source, Blob{seen_key(key)});
}

void note_seen(Sql& sql, Id source, const std::string& key, const std::string& hit) {
  sql.run("REPLACE INTO seen VALUES (?, ?, ?)", source, Blob{seen_key(key)}, hit);
}

void compact_hits(Sql& sql, Instant before) {
  sql.run(
      "UPDATE grabs SET title = '', reason = '' WHERE state = ? AND id IN (SELECT grab_id FROM hits WHERE "
      "discovered_at < ?)",
      GrabState::dismissed, before);
  sql.run("DELETE FROM hits WHERE rowid IN (SELECT hits.rowid" FROM_HITS "WHERE discovered_at < ? AND" HIT_STATE
          "IN (?, ?))",
          before, HitState::dismissed, HitState::skipped);
}

std::int64_t clear_settled_hits(Sql& sql, Id source) {
  const auto removed = sql.run("DELETE FROM hits WHERE rowid IN (SELECT hits.rowid" FROM_HITS
                               "WHERE hits.source_id = ? AND" HIT_STATE "!= ?)",
                               source, HitState::pending);
  sql.run("DELETE FROM seen WHERE source_id = ? AND NOT EXISTS (SELECT 1 FROM hits WHERE uid = hit)", source);
  return removed;
}

}  // namespace weir::store
