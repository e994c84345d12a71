#include "store/grabs.hpp"

#include <set>

#include "base/url.hpp"

namespace weir::store {

void read_row(Rows& rows, Grab& g) {
  AddOptions& o = g.options;
  std::string_view tags;
  rows.read(g.id, g.state, g.hold, g.reason, g.key, g.ledger_keys, g.source_id, g.item_id, g.rule_id, g.rule,
            g.is_backlog, g.title, g.link, g.from_local, g.info_hash, g.size, o.category, o.save_path, tags, o.paused,
            o.priority, o.password, g.created_at, g.changed_at, g.attempts, g.next_attempt, g.kind, g.client,
            g.client_path, g.origin, g.is_requeue, g.is_download);
  o.tags = split_list(tags, "\n");
}

void save_grab(Sql& sql, Grab& g) {
  const AddOptions& o = g.options;
  sql.run(
      "REPLACE INTO grabs VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, "
      "?, ?, ?, ?, ?, ?, ?, ?)",
      g.id, g.state, g.hold, g.reason, g.key, Blob{g.ledger_keys}, g.source_id, g.item_id, g.rule_id, g.rule,
      g.is_backlog, g.title, g.link, g.from_local, g.info_hash, g.size, o.category, o.save_path, join(o.tags, "\n"),
      o.paused, o.priority, o.password, g.created_at, g.changed_at, g.attempts, g.next_attempt, g.kind, g.client,
      g.client_path, g.origin, g.is_requeue, g.is_download);
  g.id = sql.last_id();
}

void remove_grab(Sql& sql, Id id) {
  remove_payload(sql, id);
  remove_recipe(sql, id);
  sql.run("DELETE FROM grabs WHERE id = ?", id);
}

std::optional<Grab> find_grab(Sql& sql, Id id) { return sql.one<Grab>("SELECT * FROM grabs WHERE id = ?", id); }

std::vector<Grab> grabs_in(Sql& sql, GrabState state, std::int64_t limit, std::int64_t offset) {
  return sql.all<Grab>("SELECT * FROM grabs WHERE state = ? ORDER BY id LIMIT ? OFFSET ?", state, limit, offset);
}

std::vector<Grab> grabs_within(Sql& sql, GrabState state, const GrabFilter& filter) {
  std::set<Id> ids;
  if (filter.ids) ids.insert(filter.ids->begin(), filter.ids->end());
  auto grabs = grabs_in(sql, state);
  std::erase_if(grabs, [&](const Grab& grab) {
    return (filter.ids && !ids.contains(grab.id)) || (filter.rule && grab.rule != *filter.rule) ||
           (filter.until && grab.id > *filter.until) || grab.is_manual();
  });
  return grabs;
}

std::int64_t count_grabs_in(Sql& sql, GrabState state) {
  return *sql.first<std::int64_t>("SELECT count(*) FROM grabs WHERE state = ?", state);
}

std::vector<Grab> grabs_of_rule(Sql& sql, Id rule, GrabState state) {
  return sql.all<Grab>("SELECT * FROM grabs WHERE rule_id = ? AND state = ?", rule, state);
}

std::vector<Grab> grabs_of_source(Sql& sql, Id source, GrabState state) {
  return sql.all<Grab>("SELECT * FROM grabs WHERE state = ? AND source_id = ?", state, source);
}

std::int64_t count_backlog_taken(Sql& sql, Id rule, Time since) {
  return *sql.first<std::int64_t>(
      "SELECT count(*) FROM grabs WHERE rule_id = ? AND is_backlog AND hold != ? AND created_at > ?", rule,
      Hold::backlog, since);
}

std::int64_t count_delivered_since(Sql& sql, Time since) {
  return sql
      .first<std::int64_t>("SELECT count(*) FROM grabs WHERE state = ? AND changed_at >= ?", GrabState::delivered,
                           since)
      .value_or(0);
}

std::vector<Grab> delivered_torrents(Sql& sql) {
  return sql.all<Grab>(
      "SELECT * FROM grabs WHERE id IN (SELECT min(id) FROM grabs"
      " WHERE state IN (?, ?) AND client != '' AND info_hash != '' GROUP BY info_hash)",
      GrabState::delivered, GrabState::already);
}

std::int64_t retry_grabs(Sql& sql, std::optional<Id> source) {
  return sql.run(
      "UPDATE grabs SET next_attempt = 0 WHERE state = ?1 AND next_attempt > 0 AND attempts > 0"
      " AND (?2 IS NULL OR source_id = ?2)",
      GrabState::queued, source);
}

std::int64_t relabel_grabs(Sql& sql, const std::string& category, const std::string& new_name) {
  const auto delivered = sql.run("UPDATE grabs SET category = ? WHERE category = ? AND state = ?", new_name, category,
                                 GrabState::delivered);
  sql.run("UPDATE grabs SET category = ?1 WHERE category = ?2 AND (?1 != '' OR state NOT IN (?3, ?4))", new_name,
          category, GrabState::queued, GrabState::review);
  return delivered;
}

void save_recipe(Sql& sql, Id grab, const Recipe& r) {
  sql.run("REPLACE INTO recipes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", grab, r.kind, r.media_type, join(r.mirrors, "\n"),
          encode_query(r.attributes), r.api_url, Blob{r.secret}, r.staged_in, r.staged_version);
}

Recipe recipe_of(Sql& sql, Id grab) {
  Recipe r;
  std::string_view mirrors;
  std::string_view attributes;
  Rows rows = sql.query("SELECT * FROM recipes WHERE grab_id = ?", grab);
  if (rows.next()) {
    rows.read(grab, r.kind, r.media_type, mirrors, attributes, r.api_url, r.secret, r.staged_in, r.staged_version);
  }
  r.attributes = decode_query(attributes);
  r.mirrors = split_list(mirrors, "\n");
  return r;
}

void remove_recipe(Sql& sql, Id grab) { sql.run("DELETE FROM recipes WHERE grab_id = ?", grab); }

void save_payload(Sql& sql, Grab& grab, const payload::Payload& payload) {
  grab.kind = payload.kind;
  grab.info_hash = payload.info_hash;
  if (payload.size > 0) grab.size = payload.size;
  save_grab(sql, grab);
  sql.run("REPLACE INTO payloads VALUES (?, ?, ?, ?)", grab.id, payload.name, payload.single_file, Blob{payload.bytes});
}

std::optional<payload::Payload> payload_of(Sql& sql, const Grab& grab) {
  Rows rows = sql.query("SELECT name, single_file, bytes FROM payloads WHERE grab_id = ?", grab.id);
  if (!grab.kind || !rows.next()) return std::nullopt;
  payload::Payload payload{.kind = *grab.kind, .info_hash = grab.info_hash, .size = grab.size};
  rows.read(payload.name, payload.single_file, payload.bytes);
  return payload;
}

void remove_payload(Sql& sql, Id grab) { sql.run("DELETE FROM payloads WHERE grab_id = ?", grab); }

}  // namespace weir::store
