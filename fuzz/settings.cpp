#include <algorithm>
#include "base/secret.hpp"
#include "base/url.hpp"
#include "config/gateway_settings.hpp"
#include "runtime/files.hpp"
#include "support/target.hpp"

namespace weir::fuzz {
namespace {

void require_masked(const std::string& secret) {
  require(secret.size() < 6 || mask(secret) != secret, "a secret is masked once it has been read");
}

void check_toml(std::string_view text) {
  const auto settings = config::parse_settings(decode_text_file(text), "weir.toml");
  if (!settings) {
    require_readable(settings.error());
    return require(settings.error().message.starts_with("weir.toml:"), "an error names the file");
  }
  const config::RssSettings& rss = settings->rss;
  require(rss.max_articles >= 1 && rss.max_articles <= 10'000 && rss.backlog_limit >= 0 &&
              rss.refresh >= config::shortest_refresh && rss.refresh <= config::longest_refresh &&
              settings->host_quiet >= 0ms,
          "numbers are within their bounds");
  for (const auto& [name, engine] : settings->engines) {
    require(engine.route.proxy.empty() || config::check_proxy(engine.route.proxy), "a proxy is usable");
  }
  for (const auto& client : settings->clients) require_masked(client.password);
  for (const auto& [host, headers] : settings->site_headers) {
    for (const auto& [name, value] : headers) {
      require((name + value).find_first_of("\r\n") == std::string::npos, "a header is one line");
    }
  }
}

void check_indexer(const config::IndexerSettings& indexer) {
  require(!indexer.name.empty() && indexer.name == one_line(indexer.name), "an indexer has a name of one line");
  require(is_http_url(indexer.url), "an indexer has a web address");
  require(indexer.user_agent == one_line(indexer.user_agent), "a header is one line");
  require(indexer.timeout > 0ms && indexer.cache_ttl >= 0s && indexer.hit_limit >= 0 && indexer.pull_limit >= 0 &&
              indexer.reset_time < 24h && indexer.page_size > 0,
          "an indexer's numbers are within their bounds");
  require_masked(indexer.key);
}

void check_yaml(std::string_view text) {
  static const ScratchFolder folder(std::filesystem::temp_directory_path());
  // The variables overrule any other file that the input may name.
  static const Fields files{{"SH_APP_CONFIG", folder.path() / "app.yaml"},
                            {"SH_INDEXERS_FILE", folder.path() / "indexers.yaml"},
                            {"SH_API_KEYS_FILE", folder.path() / "api-keys.yaml"}};
  for (const auto& [variable, file] : files) {
    std::filesystem::remove(file);  // overwriting would make some file systems flush it
    require(start_file(file, take(text, "\n====\n")).has_value(), "the scratch folder can be written");
  }
  const auto settings = config::load_gateway_settings(
      folder.path(), false, [](const char* name) { return find_field(files, name).value_or("").data(); });
  if (!settings) {
    require_readable(settings.error());
    return require(settings.error().message.starts_with(folder.path().string()), "an error names the file");
  }
  std::ranges::for_each(settings->indexers, check_indexer);
  std::ranges::for_each(settings->client_keys, require_masked);
}

}  // namespace

// weir.toml, or app.yaml, indexers.yaml and api-keys.yaml with lines of ==== between them.
void check(std::string_view input) {
  input.find("\n====\n") == std::string_view::npos ? check_toml(input) : check_yaml(input);
}

}  // namespace weir::fuzz
