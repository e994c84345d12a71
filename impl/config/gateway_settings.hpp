#pragma once

#include <filesystem>
#include <functional>

#include "config/settings.hpp"
#include "runtime/log.hpp"

namespace weir::config {

enum class Protocol { usenet, torrent };

struct IndexerSettings {
  std::string name;
  std::string url;  // of its API
  std::string key;
  std::optional<Protocol> protocol;  // else it is learnt
  std::int64_t hit_limit = 0;        // 0 is no limit
  std::int64_t pull_limit = 0;
  Seconds reset_time{};  // after local midnight
  std::string reset_zone = "UTC";
  bool rolling_window = false;  // a unit comes back 24 hours after it was spent, not at the reset time
  Millis timeout = 30s;
  Seconds cache_ttl = 900s;
  std::optional<Strings> search_types;  // else they are learnt
  std::vector<int> categories;          // empty is all
  int page_size = 100;
  Route route;
  std::string user_agent = "stateless-hydra/0.1.0";
  bool force_rebuild = false;
  std::string download_function = "getnzb";
  bool redirect_downloads = false;
};

// app.yaml, indexers.yaml, api-keys.yaml and the SH_* variables.
struct GatewaySettings {
  std::optional<log::Level> log_level;
  ListenAddress listen{"0.0.0.0", 5076};
  std::string public_url;
  std::string redis_url;  // empty is SQLite
  bool dedupe_by_title = false;
  IndexerSettings defaults;               // what app.yaml gives every indexer
  std::vector<IndexerSettings> indexers;  // the enabled ones
  Strings client_keys;
};

using Environment = std::function<const char*(const char*)>;

// Looks for the files in `folder` unless a variable names them. A replica needs them, and defaults to a local Redis;
// otherwise no file at all means no indexers. An error names the file, the line and the key, or the variable.
Result<GatewaySettings> load_gateway_settings(const std::filesystem::path& folder, bool is_replica,
                                              const Environment& environment);

}  // namespace weir::config
