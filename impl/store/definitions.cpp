#include "store/definitions.hpp"

#include "base/crypto.hpp"

namespace weir::store {

void read_row(Rows& rows, DefinedIndexer& i) {
  std::string_view categories;
  rows.read(i.uid, i.name, i.url, i.secret, categories, i.enabled, i.list_style, i.created_at, i.updated_at);
  i.categories = split_list(categories, ",");
}

std::vector<DefinedIndexer> all_indexers(Sql& sql) {
  return sql.all<DefinedIndexer>("SELECT * FROM indexers ORDER BY name COLLATE NOCASE");
}

std::optional<DefinedIndexer> find_indexer(Sql& sql, const std::string& uid) {
  return sql.one<DefinedIndexer>("SELECT * FROM indexers WHERE uid = ?", uid);
}

void save_indexer(Sql& sql, const DefinedIndexer& i) {
  sql.run("REPLACE INTO indexers VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", i.uid, i.name, i.url, Blob{i.secret},
          join(i.categories, ","), i.enabled, i.list_style, i.created_at, i.updated_at);
}

void remove_indexer(Sql& sql, const std::string& uid) { sql.run("DELETE FROM indexers WHERE uid = ?", uid); }

void read_row(Rows& rows, StoredSiteRule& rule) { rows.read(rule.id, rule.document, rule.enabled); }

std::vector<StoredSiteRule> all_site_rules(Sql& sql) {
  return sql.all<StoredSiteRule>("SELECT * FROM site_rules ORDER BY id");
}

std::optional<StoredSiteRule> find_site_rule(Sql& sql, const std::string& id) {
  return sql.one<StoredSiteRule>("SELECT * FROM site_rules WHERE id = ?", id);
}

void save_site_rule(Sql& sql, const StoredSiteRule& rule) {
  sql.run("REPLACE INTO site_rules VALUES (?, ?, ?)", rule.id, rule.document, rule.enabled);
}

bool remove_site_rule(Sql& sql, const std::string& id) {
  return sql.run("DELETE FROM site_rules WHERE id = ?", id) > 0;
}

void read_row(Rows& rows, ApiKey& key) {
  std::string_view scopes;
  rows.read(key.uid, key.name, scopes, key.created_at);
  key.scopes = split_list(scopes, " ");
}

std::vector<ApiKey> all_api_keys(Sql& sql) { return sql.all<ApiKey>("SELECT * FROM api_keys ORDER BY rowid"); }

std::optional<ApiKey> api_key_with_token(Sql& sql, std::string_view token) {
  return sql.one<ApiKey>("SELECT * FROM api_keys WHERE hash = ?", Blob{sha256(token)});
}

void add_api_key(Sql& sql, const ApiKey& key, std::string_view token) {
  sql.run("INSERT INTO api_keys VALUES (?, ?, ?, ?, ?)", key.uid, key.name, join(key.scopes, " "), key.created_at,
          Blob{sha256(token)});
}

std::optional<ApiKey> remove_api_key(Sql& sql, const std::string& uid) {
  return sql.one<ApiKey>("DELETE FROM api_keys WHERE uid = ? RETURNING *", uid);
}

}  // namespace weir::store
