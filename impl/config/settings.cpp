#include "config/settings.hpp"

#include <arpa/inet.h>
#include <toml++/toml.h>

#include <algorithm>
#include <set>

#include "base/secret.hpp"
#include "base/url.hpp"

namespace weir::config {
namespace {

// One TOML table. It keeps the first fault of the file in `fault`, and knows which of its keys were never asked for.
class Section {
 public:
  Section(const toml::table& table, std::string path, std::optional<Error>& fault)
      : table_(table), path_(std::move(path)), fault_(fault) {}

  template <class T>
  std::optional<T> get(std::string_view key) {
    const toml::node* node = find(key);
    if (node == nullptr) return std::nullopt;
    if constexpr (std::is_same_v<T, Strings>) {
      const toml::array* list = node->as_array();
      if (list == nullptr || !std::all_of(list->begin(), list->end(), [](auto& entry) { return entry.is_string(); })) {
        require(false, key, "must be a list of quoted texts");
        return std::nullopt;
      }
      Strings texts;
      for (const auto& entry : *list) texts.push_back(entry.ref<std::string>());
      return texts;
    } else {
      constexpr auto wanted = std::is_same_v<T, bool>          ? "must be true or false"
                              : std::is_same_v<T, std::string> ? "must be a quoted text"
                                                               : "must be a whole number";
      require(node->is<T>(), key, wanted);
      return node->value_exact<T>();
    }
  }

  template <class T>
  void read(std::string_view key, T& value) {
    value = get<T>(key).value_or(value);
  }

  std::int64_t count(std::string_view key, std::int64_t fallback) {
    const auto value = get<std::int64_t>(key).value_or(fallback);
    require(value >= 0 && value <= INT32_MAX, key, "must be between 0 and 2147483647");
    return value;
  }

  template <class T>
  std::optional<T> choice(std::string_view key, const std::map<std::string, T>& choices, std::string_view complaint) {
    const auto name = get<std::string>(key);
    require(!name || choices.contains(*name), key, complaint);
    return name && choices.contains(*name) ? std::optional(choices.at(*name)) : std::nullopt;
  }

  // A text that goes into a header.
  std::string line(std::string_view key) {
    std::string value(trim(get<std::string>(key).value_or("")));
    require(value == one_line(value), key, "must be one line with no control characters");
    return value;
  }

  std::string secret(std::string_view key) {
    auto value = line(key);
    register_secret(value);
    return value;
  }

  std::string http_url(std::string_view key) {
    auto value = line(key);
    require(value.empty() || is_http_url(value), key, "must be an http:// or https:// address");
    register_url_secrets(value);
    return value;
  }

  void section(std::string_view key, const std::function<void(Section&)>& read) {
    const toml::node* node = find(key);
    if (node == nullptr) return;
    if (!node->is_table()) return require(false, key, "must be a table");
    Section inner(*node->as_table(), path_ + std::string(key) + '.', fault_);
    read(inner);
    inner.refuse_unknown_keys();
  }

  // Each [key.NAME].
  void sections(std::string_view key, const std::function<void(const std::string&, Section&)>& read) {
    section(key, [&](Section& group) {
      for (const auto& name : group.keys()) group.section(name, [&](Section& entry) { read(name, entry); });
    });
  }

  // In the order of the file.
  Strings keys() const {
    Strings names;
    for (const auto& [name, node] : table_) names.emplace_back(name.str());
    std::ranges::stable_sort(names, {}, [&](const auto& name) { return table_.get(name)->source().begin.line; });
    return names;
  }

  void require(bool holds, std::string_view key, std::string_view complaint) {
    if (holds || fault_) return;
    const auto& source = table_.contains(key) ? table_.get(key)->source() : table_.source();
    fault_ = fail(Errc::invalid, "{}: {}{} {}", source.begin.line, path_, key, complaint).value();
  }

  void refuse_unknown_keys() {
    for (const auto& name : keys()) require(asked_.contains(name), name, "is not a known key");
  }

 private:
  const toml::node* find(std::string_view key) {
    asked_.emplace(key);
    return table_.get(key);
  }

  const toml::table& table_;
  std::string path_;
  std::optional<Error>& fault_;
  std::set<std::string> asked_;
};

void read_daemon(Section& daemon, Settings& settings) {
  if (const auto text = daemon.get<std::string>("listen")) {
    const auto address = parse_listen_address(*text);
    daemon.require(address.has_value(), "listen", "must be HOST:PORT, such as 127.0.0.1:8199");
    settings.listen = address.value_or(ListenAddress{});
  }
  daemon.read("scripts_dir", settings.scripts_dir);
  settings.kill_switch = daemon.get<bool>("kill_switch");
  daemon.read("create_torrent_folder", settings.create_torrent_folder);
  settings.public_url = daemon.http_url("public_url");
  settings.keep_history = 24h * daemon.count("keep_history_days", settings.keep_history / 24h);
}

void read_rss(Section& section, RssSettings& rss) {
  section.read("enabled", rss.enabled);
  rss.max_articles =
      std::clamp<std::int64_t>(section.get<std::int64_t>("max_articles").value_or(rss.max_articles), 1, 10000);
  if (const auto minutes = section.get<std::int64_t>("refresh_minutes")) {
    rss.refresh = 1min * std::clamp<std::int64_t>(*minutes, shortest_refresh / 1min, longest_refresh / 1min);
  }
  rss.backlog_limit = section.count("backlog_limit", rss.backlog_limit);
}

ClientSettings read_client(const std::string& name, Section& section) {
  ClientSettings client{.name = name,
                        .type = section.line("type"),
                        .url = section.http_url("url"),
                        .username = section.line("username"),
                        .api_key = section.secret("api_key"),
                        .path = section.line("path")};
  section.read("password", client.password);  // its outer spaces count
  register_secret(client.password);
  section.require(!client.type.empty(), "type", "is missing");
  return client;
}

bool is_ip_address(const std::string& text) {
  in6_addr address{};
  return inet_pton(AF_INET, text.c_str(), &address) == 1 || inet_pton(AF_INET6, text.c_str(), &address) == 1;
}

EngineSettings read_engine(Section& section, const std::vector<ClientSettings>& clients) {
  EngineSettings engine{.clients = section.get<Strings>("clients"), .route = {.interface = section.line("interface")}};
  for (const auto& name : engine.clients.value_or(Strings{})) {
    section.require(std::ranges::count(clients, name, &ClientSettings::name) > 0, "clients",
                    fmt::format("names \"{0}\", but there is no [clients.{0}]", name));
  }
  for (const auto* key : {"proxy", "announce_proxy"}) {
    const auto proxy = section.line(key);
    if (proxy.empty()) continue;
    const auto usable = check_proxy(proxy);
    section.require(usable.has_value(), key, usable ? "" : usable.error().message);
    engine.route.proxy = proxy;
  }
  section.read("dns", engine.route.dns);
  section.require(std::ranges::all_of(engine.route.dns, is_ip_address), "dns", "must list IP addresses");
  section.require(engine.route.dns.empty() || !engine.route.interface.empty(), "dns", "needs an interface");
  section.read("direct", engine.direct);
  section.require(!engine.direct || engine.route.is_direct(), "direct", "cannot go with an interface or a proxy");
  return engine;
}

Fields read_site(Section& site) {
  Fields headers;
  if (const auto cookie = site.secret("cookie"); !cookie.empty()) {
    for (const auto& pair : split_list(cookie, ";")) register_secret(pair.substr(pair.find('=') + 1));
    headers.emplace_back("Cookie", cookie);
  }
  if (const auto bearer = site.secret("bearer"); !bearer.empty()) {
    headers.emplace_back("Authorization", "Bearer " + bearer);
  }
  if (const auto agent = site.line("user_agent"); !agent.empty()) headers.emplace_back("User-Agent", agent);
  site.section("headers", [&](Section& own) {
    for (const auto& name : own.keys()) {
      const auto in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '-' || c == '_'; };
      own.require(!name.empty() && std::ranges::all_of(name, in_name), name, "is not a header name");
      headers.emplace_back(name, own.secret(name));
    }
  });
  return headers;
}

// The host as a request will name it, so that a name which could never apply is refused.
std::string read_host(Section& section, std::string_view key, const std::string& name) {
  const auto url = parse_url(name.find(':') != std::string::npos && is_ip_address(name) ? "http://[" + name + "]"
                                                                                        : "http://" + name);
  section.require(url && url->host == lower(name), key, "must be a host name alone, such as \"tracker.example.org\"");
  return lower(name);
}

void read_webhook(Section& section, WebhookSettings& webhook) {
  static const std::map<std::string, WebhookFormat> formats{
      {"json", WebhookFormat::json}, {"ntfy", WebhookFormat::ntfy}, {"discord", WebhookFormat::discord}};
  webhook.url = section.http_url("url");
  webhook.bearer = section.secret("bearer");
  webhook.format = section.choice("format", formats, "must be json, ntfy or discord").value_or(webhook.format);
}

void read_log(Section& section, Settings& settings) {
  using enum log::Level;
  const std::map<std::string, log::Format> formats{{"text", log::Format::text}, {"json", log::Format::json}};
  const std::map<std::string, log::Level> levels{
      {"debug", debug}, {"info", info}, {"warning", warning}, {"error", error}};
  settings.log_format = section.choice("format", formats, "must be text or json").value_or(settings.log_format);
  settings.log_level = section.choice("level", levels, "must be debug, info, warning or error");
}

void read_settings(Section& file, Settings& settings) {
  file.section("daemon", [&](Section& daemon) { read_daemon(daemon, settings); });
  file.section("rss", [&](Section& rss) { read_rss(rss, settings.rss); });
  file.section("subscriptions", [&](Section& section) {
    settings.keep_skipped = 24h * section.count("keep_skipped_days", settings.keep_skipped / 24h);
    settings.script_timeout = Seconds(section.count("script_timeout_seconds", settings.script_timeout.count()));
    section.require(settings.script_timeout > 0s, "script_timeout_seconds", "must be 1 or more");
  });
  file.section("fetch", [&](Section& fetch) {
    settings.host_quiet = Millis(fetch.count("host_quiet_ms", settings.host_quiet.count()));
    fetch.read("allow_private_hosts", settings.allow_private_hosts);
    for (auto& host : settings.allow_private_hosts) host = read_host(fetch, "allow_private_hosts", host);
  });
  file.sections("clients", [&](auto& name, Section& client) { settings.clients.push_back(read_client(name, client)); });
  file.section("engines", [&](Section& all) {
    for (const Engine engine : engines) {
      all.section(name_of(engine),
                  [&](Section& one) { settings.engines[engine] = read_engine(one, settings.clients); });
    }
  });
  file.section("sites", [&](Section& sites) {
    for (const auto& name : sites.keys()) {
      sites.section(name,
                    [&](Section& site) { settings.site_headers[read_host(sites, name, name)] = read_site(site); });
    }
  });
  file.section("notify", [&](Section& notify) { read_webhook(notify, settings.webhook); });
  file.section("log", [&](Section& section) { read_log(section, settings); });
  file.refuse_unknown_keys();
}

}  // namespace

Result<ListenAddress> parse_listen_address(std::string_view text) {
  const auto colon = text.rfind(':');
  const auto port = parse_number<std::uint16_t>(text.substr(colon + 1));
  if (colon == std::string_view::npos || colon == 0 || !port) {
    return fail(Errc::invalid, "\"{}\" is not HOST:PORT, such as 127.0.0.1:8199", text);
  }
  ListenAddress address{std::string(text.substr(0, colon)), *port};
  std::erase_if(address.host, [](char c) { return c == '[' || c == ']'; });
  return address;
}

Result<> check_proxy(std::string_view url) {
  register_url_secrets(url);
  const auto proxy = parse_url(url);
  if (proxy && (proxy->is_http() || proxy->scheme == "socks5" || proxy->scheme == "socks5h")) return {};
  return fail(Errc::invalid, "must be an http://, https://, socks5:// or socks5h:// address");
}

Result<Settings> parse_settings(std::string_view toml, std::string_view file_name) {
  constexpr std::ptrdiff_t most_dots = 30'000;  // toml++ recurses for each one in a key, with no limit of its own
  if (std::ranges::count(toml, '.') > most_dots) {
    return fail(Errc::invalid, "{}: has more than {} dots, so its keys may nest too deep", file_name, most_dots);
  }
  toml::table table;
  try {
    table = toml::parse(toml);
  } catch (const toml::parse_error& error) {
    return fail(Errc::invalid, "{}:{}: {}", file_name, error.source().begin.line, one_line(error.description()));
  }
  std::optional<Error> fault;
  Section file(table, "", fault);
  Settings settings;
  read_settings(file, settings);
  if (fault) return fail(Errc::invalid, "{}:{}", file_name, one_line(fault->message));
  return settings;
}

}  // namespace weir::config
