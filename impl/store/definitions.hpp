#pragma once

#include "base/text.hpp"
#include "base/time.hpp"
#include "store/database.hpp"

// The small things that subscriptions refer to: defined indexers, site rules and API keys.
namespace weir::store {

struct DefinedIndexer {
  std::string uid;
  std::string name;
  std::string url;
  std::string secret;  // sealed
  Strings categories;
  bool enabled = true;
  std::string list_style = "compact";
  Time created_at;
  Time updated_at;
};
void read_row(Rows& rows, DefinedIndexer& indexer);

std::vector<DefinedIndexer> all_indexers(Sql& sql);  // by name
std::optional<DefinedIndexer> find_indexer(Sql& sql, const std::string& uid);
void save_indexer(Sql& sql, const DefinedIndexer& indexer);
void remove_indexer(Sql& sql, const std::string& uid);

struct StoredSiteRule {
  std::string id;
  std::string document;  // as it was given
  bool enabled = false;
};
void read_row(Rows& rows, StoredSiteRule& rule);

std::vector<StoredSiteRule> all_site_rules(Sql& sql);
std::optional<StoredSiteRule> find_site_rule(Sql& sql, const std::string& id);
void save_site_rule(Sql& sql, const StoredSiteRule& rule);
bool remove_site_rule(Sql& sql, const std::string& id);

// Only the hash of its token is kept.
struct ApiKey {
  std::string uid;
  std::string name;
  Strings scopes;
  Time created_at;
};
void read_row(Rows& rows, ApiKey& key);

std::vector<ApiKey> all_api_keys(Sql& sql);
std::optional<ApiKey> api_key_with_token(Sql& sql, std::string_view token);
void add_api_key(Sql& sql, const ApiKey& key, std::string_view token);
std::optional<ApiKey> remove_api_key(Sql& sql, const std::string& uid);

}  // namespace weir::store
