#include "store/rules.hpp"

#include <nlohmann/json.hpp>

#include "judge/rule_document.hpp"
#include "store/sources.hpp"

namespace weir::store {
namespace {

void note_rules_changed(Sql& sql) { sql.run("UPDATE facts SET value = random() WHERE name = 'rules_revision'"); }

void add_episode(Sql& sql, Id rule, const judge::EpisodeKey& episode) {
  sql.run("INSERT OR IGNORE INTO episodes VALUES (?, ?, ?)", rule, episode.key, episode.series);
}

}  // namespace

void read_row(Rows& rows, StoredRule& stored) {
  std::string name;
  std::string_view document;
  rows.read(stored.id, stored.last_old_item, name, document);
  stored.rule = judge::read_rule(nlohmann::json::parse(document)).value().rule;
  stored.rule.name = name;
}

std::vector<StoredRule> all_rules(Sql& sql) {
  return sql.all<StoredRule>("SELECT id, last_old_item, name, document FROM rules");
}

std::optional<StoredRule> find_rule(Sql& sql, Id id) {
  return sql.one<StoredRule>("SELECT id, last_old_item, name, document FROM rules WHERE id = ?", id);
}

std::optional<StoredRule> rule_named(Sql& sql, const std::string& name) {
  return sql.one<StoredRule>("SELECT id, last_old_item, name, document FROM rules WHERE name = ?", name);
}

void save_rule(Sql& sql, StoredRule& stored) {
  stored.id = *sql.first<Id>(
      "INSERT INTO rules VALUES (nullif(?1, 0), ?2, random(), ?3, NULL, ?4) ON CONFLICT (id) DO UPDATE"
      " SET name = ?2, revision = random(), last_old_item = ?3, document = ?4 RETURNING id",
      stored.id, stored.rule.name, stored.last_old_item, judge::write_rule({stored.rule}).dump());
  note_rules_changed(sql);
}

void remove_rule(Sql& sql, Id id) {
  sql.run("DELETE FROM rules WHERE id = ?", id);
  note_rules_changed(sql);
}

void mark_feeds_of(Sql& sql, const judge::Rule& rule) {
  Strings urls;
  for (const Source& source : rule.all_feeds ? all_sources(sql) : std::vector<Source>()) urls.push_back(source.url);
  mark_for_judging(sql, rule.all_feeds ? urls : rule.feeds);
}

std::int64_t rules_revision(Sql& sql) {
  return sql.first<std::int64_t>("SELECT value FROM facts WHERE name = 'rules_revision'").value_or(0);
}

std::vector<std::pair<Id, std::int64_t>> rule_revisions(Sql& sql) {
  std::vector<std::pair<Id, std::int64_t>> revisions;
  for (Rows rows = sql.query("SELECT id, revision FROM rules"); rows.next();) {
    auto& [id, revision] = revisions.emplace_back();
    rows.read(id, revision);
  }
  return revisions;
}

judge::History history_of(Sql& sql, Id rule) {
  judge::History history{.last_match = sql.first<Time>("SELECT last_match FROM rules WHERE id = ?", rule)};
  for (Rows rows = sql.query("SELECT key, series FROM episodes WHERE rule_id = ? ORDER BY rowid", rule); rows.next();) {
    auto& episode = history.episodes.emplace_back();
    rows.read(episode.key, episode.series);
  }
  return history;
}

void replace_history(Sql& sql, Id rule, const judge::History& history) {
  sql.run("UPDATE rules SET last_match = ? WHERE id = ?", history.last_match, rule);
  sql.run("DELETE FROM episodes WHERE rule_id = ?", rule);
  for (const auto& episode : history.episodes) add_episode(sql, rule, episode);
}

void add_to_history(Sql& sql, Id rule, Time matched, const std::optional<judge::EpisodeKey>& episode) {
  sql.run("UPDATE rules SET last_match = ? WHERE id = ?", matched, rule);
  if (episode) add_episode(sql, rule, *episode);
}

}  // namespace weir::store
