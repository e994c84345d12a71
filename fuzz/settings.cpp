#include "config/settings.hpp"

#include <cstdint>
#include <cstdlib>

#include "base/secret.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace weir;
  const auto settings = config::parse_settings({reinterpret_cast<const char*>(data), size}, "weir.toml");
  if (!settings) {
    if (!settings.error().message.starts_with("weir.toml:")) std::abort();
    return 0;
  }
  const config::RssSettings& rss = settings->rss;
  if (rss.max_articles < 1 || rss.max_articles > 10'000 || rss.backlog_limit < 0 || settings->host_quiet < 0ms) {
    std::abort();
  }
  if (rss.refresh < config::shortest_refresh || rss.refresh > config::longest_refresh) std::abort();
  for (const auto& [name, engine] : settings->engines) {
    if (!engine.route.proxy.empty() && !config::check_proxy(engine.route.proxy)) std::abort();
  }
  for (const auto& client : settings->clients) {
    if (client.password.size() >= 6 && mask(client.password) == client.password) std::abort();
  }
  for (const auto& [host, headers] : settings->site_headers) {
    for (const auto& [name, value] : headers) {
      if ((name + value).find_first_of("\r\n") != std::string::npos) std::abort();
    }
  }
  return 0;
}
