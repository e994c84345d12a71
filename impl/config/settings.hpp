#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/engine.hpp"
#include "base/error.hpp"
#include "base/route.hpp"
#include "base/time.hpp"
#include "config/client_settings.hpp"
#include "runtime/log.hpp"

namespace weir::config {

inline constexpr Seconds shortest_refresh = 5min;
inline constexpr Seconds longest_refresh = 24h * 3650;

struct ListenAddress {
  std::string host = "127.0.0.1";
  int port = 8199;
};
Result<ListenAddress> parse_listen_address(std::string_view text);

struct RssSettings {
  bool enabled = true;
  std::int64_t max_articles = 200;
  Seconds refresh = 30min;
  std::int64_t backlog_limit = 25;  // 0 is no limit
};

struct EngineSettings {
  std::optional<Strings> clients;
  Route route;          // announce_proxy, when it is set, has replaced proxy
  bool direct = false;  // needs no route, even under the kill switch
};

enum class WebhookFormat { json, ntfy, discord };

struct WebhookSettings {
  std::string url;  // empty is none
  WebhookFormat format = WebhookFormat::json;
  std::string bearer;
};

// weir.toml.
struct Settings {
  ListenAddress listen;
  std::string scripts_dir = "scripts";
  std::optional<bool> kill_switch;
  std::string fallback_proxy;  // from the environment, for an engine that has none
  bool create_torrent_folder = false;
  std::string public_url;
  Seconds keep_history = 24h * 365;  // of settled downloads; 0 is for ever
  RssSettings rss;
  Seconds keep_skipped = 30 * 24h;  // 0 is for ever
  Seconds script_timeout = 120s;
  Millis host_quiet = 2s;
  Strings allow_private_hosts;
  std::vector<ClientSettings> clients;  // in the order of the file
  std::map<Engine, EngineSettings> engines;
  std::map<std::string, Fields> site_headers;  // by lower-case host
  WebhookSettings webhook;
  log::Format log_format = log::Format::text;
  std::optional<log::Level> log_level;
};

// An error names the file, the line and the key. Every secret in the text is registered for masking.
Result<Settings> parse_settings(std::string_view toml, std::string_view file_name);

// Errc::invalid unless it is an http, https, socks5 or socks5h address.
Result<> check_proxy(std::string_view url);

}  // namespace weir::config
