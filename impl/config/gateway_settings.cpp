#include "config/gateway_settings.hpp"

#include <cctz/time_zone.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <set>

#include "base/secret.hpp"
#include "base/url.hpp"
#include "runtime/files.hpp"

namespace weir::config {
namespace {

// One YAML mapping, whose values SH_* variables may override. A fault is thrown as an Error.
class Mapping {
 public:
  Mapping(const YAML::Node& node, std::string file, Environment environment = {})
      : file_(std::move(file)), line_(node.Mark().line), environment_(std::move(environment)) {
    if (!node.IsNull()) add_entries(node);
  }

  static Mapping load(const Path& file, Environment environment = {}) {
    const auto text = read_file(file);
    if (!text) throw Error(text.error());
    try {
      return {YAML::Load(*text), file, std::move(environment)};
    } catch (const YAML::Exception& fault) {  // its message can quote the file, keys and all
      throw fail(Errc::invalid, "{}:{}: is not valid YAML: {}", file.string(), fault.mark.line + 1,
                 one_line(fault.msg.substr(0, fault.msg.find(':'))))
          .value();
    }
  }

  std::optional<std::string> text(const std::string& key) {
    const YAML::Node node = find(key);
    if (node.IsNull()) return std::nullopt;
    require(node.IsScalar(), key, "must be one value");
    std::string value(trim(node.Scalar()));
    require(value == one_line(value), key, "must be one line of UTF-8 with no control characters");
    return value;
  }

  std::string required(const std::string& key) {
    auto value = text(key).value_or("");
    require(!value.empty(), key, "is missing");
    return value;
  }

  template <class Number>
  std::optional<Number> number(const std::string& key, Number least, Number most) {
    const auto written = text(key);
    if (!written) return std::nullopt;
    const auto value = parse_number<Number>(replace_all(*written, "_", ""));
    require(value && *value >= least && *value <= most, key,
            fmt::format("must be a number from {} to {}", least, most));
    return value;
  }

  // The position of the value among the choices.
  std::optional<std::size_t> choice(const std::string& key, const Strings& choices) {
    const auto written = text(key);
    if (!written) return std::nullopt;
    const auto found = std::ranges::find(choices, lower(*written));
    require(found != choices.end(), key, "must be one of " + join(choices, ", "));
    return found - choices.begin();
  }

  bool flag(const std::string& key, bool fallback = false) {
    return choice(key, {"false", "true", "no", "yes", "off", "on", "0", "1"}).value_or(fallback) % 2 == 1;
  }

  std::optional<Strings> list(const std::string& key) {
    const YAML::Node node = find(key);
    if (node.IsNull()) return std::nullopt;
    require(node.IsSequence(), key, "must be a list");
    Strings values;
    for (const auto& entry : node) {
      require(entry.IsScalar(), key, "must be a list of single values");
      values.emplace_back(trim(entry.Scalar()));
    }
    return values;
  }

  Mapping mapping(const std::string& key) { return {find(key), file_}; }

  std::vector<Mapping> mappings(const std::string& key) {
    const YAML::Node node = find(key);
    require(entries_.contains(key) && (node.IsSequence() || node.IsNull()), key, "must be a list");
    std::vector<Mapping> all;
    for (const auto& entry : node) all.emplace_back(entry, file_);
    return all;
  }

  void require(bool holds, const std::string& key, std::string_view complaint) const {
    if (holds) return;
    if (variable(key)) throw fail(Errc::invalid, "{} {}", variable_name(key), complaint).value();
    const auto entry = entries_.find(key);
    refuse(entry == entries_.end() ? line_ : entry->second.first, fmt::format("{} {}", one_line(key), complaint));
  }

  void refuse_unknown_keys() const {
    for (const auto& [key, entry] : entries_) require(asked_.contains(key), key, "is not a known key");
  }

 private:
  [[noreturn]] void refuse(int line, std::string_view complaint) const {
    throw fail(Errc::invalid, "{}:{}: {}", file_, std::max(line, 0) + 1, complaint).value();
  }

  // What is merged in with << yields to what is there already.
  void add_entries(const YAML::Node& node) {
    constexpr int most_merges = 32;  // an alias can lead back to its own mapping
    if (!node.IsMap() || merges_ > most_merges) refuse(node.Mark().line, "expected lines of the form \"key: value\"");
    for (const auto& entry : node) {
      if (entry.first.Scalar() == "<<") continue;
      const bool is_new = entries_.try_emplace(entry.first.Scalar(), entry.first.Mark().line, entry.second).second;
      if (!is_new && merges_ == 0) refuse(entry.first.Mark().line, one_line(entry.first.Scalar()) + " is given twice");
    }
    const YAML::Node merged = node["<<"];
    if (!merged) return;
    for (const auto& other :
         merged.IsSequence() ? merged.as<std::vector<YAML::Node>>() : std::vector<YAML::Node>(1, merged)) {
      ++merges_;
      add_entries(other);
    }
  }

  static std::string variable_name(std::string key) {
    std::ranges::transform(key, key.begin(), [](unsigned char c) { return static_cast<char>(std::toupper(c)); });
    return "SH_" + key;
  }

  const char* variable(const std::string& key) const {
    const char* value = environment_ ? environment_(variable_name(key).c_str()) : nullptr;
    return value != nullptr && *value != '\0' ? value : nullptr;
  }

  YAML::Node find(const std::string& key) {
    asked_.insert(key);
    if (const char* value = variable(key)) return YAML::Node(value);
    return entries_.contains(key) ? entries_.at(key).second : YAML::Node();
  }

  std::string file_;
  int line_;
  Environment environment_;
  std::map<std::string, std::pair<int, YAML::Node>> entries_;  // with their lines
  std::set<std::string> asked_;
  int merges_ = 0;
};

void accept_key(const Mapping& mapping, const std::string& name, const std::string& key) {
  const std::string plain = replace_all(replace_all(lower(key), "_", ""), "-", "");
  const bool is_placeholder = plain.find("changeme") != std::string::npos || plain.starts_with("replaceme") ||
                              (plain.starts_with("your") && plain.ends_with("key"));
  mapping.require(!is_placeholder, name, "still holds a placeholder: put a real key there");
  register_secret(key);
}

void read_proxy(Mapping& mapping, const std::string& key, std::string& proxy) {
  const auto url = mapping.text(key).value_or("");
  if (url.empty()) return;
  if (const auto usable = check_proxy(url); !usable) mapping.require(false, key, usable.error().message);
  proxy = url;
}

void read_cache_ttl(Mapping& mapping, const std::string& key, Seconds& ttl) {
  if (const auto seconds = mapping.number(key, INT32_MIN, INT32_MAX)) ttl = Seconds(std::max(*seconds, 0));
}

void read_budgets(Mapping& entry, IndexerSettings& indexer) {
  indexer.hit_limit = entry.number("apiHitLimit", 0, INT32_MAX).value_or(0);
  indexer.pull_limit = entry.number("nzbPullLimit", 0, INT32_MAX).value_or(0);
  indexer.rolling_window = entry.choice("limitWindow", {"daily", "rolling"}) == 1;
  const std::string time = entry.text("resetTime").value_or("00:00");
  const bool has_form = time.size() == 5 && time[2] == ':';
  const unsigned hour = has_form ? parse_number<unsigned>(time.substr(0, 2)).value_or(24) : 24;
  const unsigned minute = has_form ? parse_number<unsigned>(time.substr(3)).value_or(60) : 60;
  entry.require(hour < 24 && minute < 60, "resetTime", "must be HH:MM, from 00:00 to 23:59");
  indexer.reset_time = 1h * hour + 1min * minute;
  indexer.reset_zone = entry.text("resetTimezone").value_or("UTC");
  cctz::time_zone zone;
  // cctz would also open a path, such as /dev/stdin.
  const bool is_name =
      !indexer.reset_zone.starts_with('/') && indexer.reset_zone.find_first_of(".:") == std::string::npos;
  entry.require(is_name && cctz::load_time_zone(indexer.reset_zone, &zone), "resetTimezone",
                "must be an IANA time zone, such as Europe/Berlin");
}

void read_searching(Mapping& entry, IndexerSettings& indexer) {
  const Strings functions{"search", "tvsearch", "movie", "music", "book"};
  indexer.search_types = entry.list("searchTypes");
  for (const auto& type : indexer.search_types.value_or(Strings{})) {
    entry.require(std::ranges::count(functions, type) > 0, "searchTypes", "may list only " + join(functions, ", "));
  }
  for (const auto& id : entry.list("categories").value_or(Strings{})) {
    indexer.categories.push_back(parse_number<int>(id).value_or(0));
    entry.require(indexer.categories.back() > 0, "categories", "must list category numbers, such as [2000, 5040]");
  }
  if (const auto protocol = entry.choice("protocol", {"usenet", "torrent"})) indexer.protocol = Protocol(*protocol);
  indexer.timeout = Millis(static_cast<int>(entry.number("timeoutSeconds", 0.01, 3600.0).value_or(30) * 1000));
  read_cache_ttl(entry, "cacheTtlSeconds", indexer.cache_ttl);
}

IndexerSettings read_indexer(Mapping& entry, IndexerSettings indexer) {
  indexer.name = entry.required("name");
  entry.require(indexer.name.find(':') == std::string::npos, "name", "must not contain \":\"");
  std::string host = entry.required("host");
  entry.require(is_http_url(host) && host.find_first_of("?#") == std::string::npos, "host",
                "must be an http:// or https:// address with no query");
  const std::string path = entry.text("apiPath").value_or("/api");
  host.erase(host.find_last_not_of('/') + 1);
  indexer.url = host + (path.empty() || path.starts_with('/') ? "" : "/") + path;
  register_url_secrets(indexer.url);
  read_budgets(entry, indexer);
  read_searching(entry, indexer);
  read_proxy(entry, "proxyUrl", indexer.route.proxy);
  indexer.force_rebuild = entry.flag("forceGetnzbRebuild");
  if (entry.choice("downloadFunction", {"getnzb", "get"}) == 1) indexer.download_function = "get";
  indexer.redirect_downloads = entry.choice("downloadMode", {"proxy", "redirect"}) == 1;
  return indexer;
}

void read_indexers(Mapping file, Mapping keys, GatewaySettings& settings) {
  settings.client_keys = keys.list("hydraApiKeys").value_or(Strings{});
  keys.require(!settings.client_keys.empty() && std::ranges::count(settings.client_keys, "") == 0, "hydraApiKeys",
               "must list at least one key for clients, and no empty one");
  for (const auto& key : settings.client_keys) accept_key(keys, "hydraApiKeys", key);
  Mapping indexer_keys = keys.mapping("apiKeys");

  std::set<std::string> names;
  for (Mapping& entry : file.mappings("indexers")) {
    IndexerSettings indexer = read_indexer(entry, settings.defaults);
    entry.require(names.insert(indexer.name).second, "name", "is already another indexer's");
    const bool enabled = entry.flag("enabled", true);
    const std::string reference = entry.required("apiKeyRef");
    entry.refuse_unknown_keys();
    if (!enabled) continue;
    const auto key = indexer_keys.text(reference);
    entry.require(key.has_value(), "apiKeyRef", "names no entry under apiKeys in the keys file");
    accept_key(indexer_keys, reference, indexer.key = *key);
    settings.indexers.push_back(std::move(indexer));
  }
}

void read_app(Mapping& app, GatewaySettings& settings) {
  if (const auto level = app.choice("log_level", {"debug", "info", "warning", "error", "critical"})) {
    settings.log_level = std::min(log::Level(*level), log::Level::error);
  }
  settings.listen.host = app.text("host").value_or(settings.listen.host);
  settings.listen.port = app.number("port", 0, 65535).value_or(settings.listen.port);
  settings.public_url = app.text("public_url").value_or("");
  app.require(settings.public_url.empty() || is_http_url(settings.public_url), "public_url",
              "must be an http:// or https:// address");
  settings.redis_url = app.text("redis_url").value_or(settings.redis_url);
  register_url_secrets(settings.redis_url);
  settings.dedupe_by_title = app.flag("dedupe_by_title");

  IndexerSettings& defaults = settings.defaults;
  defaults.user_agent = app.text("user_agent").value_or(defaults.user_agent);
  defaults.page_size = app.number("max_results_per_indexer", 1, 10'000).value_or(defaults.page_size);
  read_cache_ttl(app, "cache_ttl_seconds", defaults.cache_ttl);
  read_proxy(app, "global_proxy_url", defaults.route.proxy);
}

}  // namespace

Result<GatewaySettings> load_gateway_settings(const std::filesystem::path& folder, bool is_replica,
                                              const Environment& environment) try {
  bool configured = is_replica;
  const auto locate = [&](Mapping& mapping, const char* key, const char* name) -> std::optional<Path> {
    const auto given = mapping.text(key);
    std::error_code unreadable;
    if (!given && !std::filesystem::exists(folder / name, unreadable) && !unreadable) return std::nullopt;
    configured = true;
    return given ? Path(*given) : folder / name;
  };
  Mapping variables(YAML::Node(), "", environment);
  const auto app_file = locate(variables, "app_config", "app.yaml");
  Mapping app = app_file ? Mapping::load(*app_file, environment) : variables;
  app.text("app_config");  // allowed in the file, where it can change nothing

  GatewaySettings settings{.redis_url = is_replica ? "redis://localhost:6379/0" : ""};
  read_app(app, settings);
  const Path home = app_file && !is_replica ? app_file->parent_path() : folder;
  const Path indexers_file = locate(app, "indexers_file", "indexers.yaml").value_or(home / "indexers.yaml");
  const Path keys_file = locate(app, "api_keys_file", "api-keys.yaml").value_or(home / "api-keys.yaml");
  app.refuse_unknown_keys();
  if (configured) read_indexers(Mapping::load(indexers_file), Mapping::load(keys_file), settings);
  return settings;
} catch (Error& fault) {
  return fail(std::move(fault));
}

}  // namespace weir::config
