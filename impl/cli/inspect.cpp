#include "api/common/json_api.hpp"
#include "base/secret.hpp"
#include "base/url.hpp"
#include "cli/call.hpp"
#include "cli/decision_commands.hpp"
#include "config/data_dir.hpp"
#include "delivery/egress.hpp"
#include "feed/newznab.hpp"
#include "net/web_fetcher.hpp"

namespace weir::cli {
namespace {

struct InspectOptions {
  std::string source;
  std::string config;
  bool json = false;
};

// By the default engine's way out, as the daemon would, so that a look at a feed leaks no more than a poll.
Result<net::Response> fetch_like_daemon(const InspectOptions& options) {
  const auto data = config::DataDir::choose("").value_or(config::DataDir{});
  const auto settings =
      TRY(config::load_settings(config::choose_settings_file(options.config, data), !options.config.empty()));
  const auto way = delivery::way_out(settings, Engine::race);
  if (way.blocked) return fail(Errc::conflict, "not fetched: {}", *way.blocked);
  net::WebFetcher fetcher({settings.site_headers, settings.allow_private_hosts});
  auto response = TRY(fetcher.fetch({.url = options.source, .route = way.route}));
  if (!response.ok()) return fail(Errc::failed, "{} answered {}", options.source, response.status);
  return response;
}

Result<feed::Document> load_document(const InspectOptions& options) {
  if (!is_http_url(options.source)) {
    return feed::read_document(
        TRY(read_file(options.source == "-" ? "/dev/stdin" : options.source, feed::max_document_bytes)));
  }
  const auto response = TRY(fetch_like_daemon(options));
  return feed::read_document(response.body, {response.url, response.header("Content-Type")});
}

api::Json inspected_item(const feed::Item& item) {
  return {{"title", item.title}, {"guid", item.guid}, {"download_url", item.download_url},
          {"link", item.link},   {"size", item.size}, {"published", or_null(item.published, format_rfc3339)}};
}

void print_caps(const feed::Caps& caps, bool as_json) {
  if (as_json) {
    return fmt::print(
        "{}\n",
        api::dump(
            {{"kind", "caps"}, {"title", caps.title}, {"items", api::Json::array()}, {"searches", caps.searches}}));
  }
  fmt::print("An indexer's capabilities, with {} categories\n", caps.categories.size());
  for (const auto& [function, parameters] : caps.searches) {
    fmt::print("  {:<10} {}\n", function, one_line(join(parameters, ", ")));
  }
}

Result<> inspect_feed(Call& call) {
  const InspectOptions options{call.text("SOURCE"), call.text("--config"), call.has("--json")};
  const auto document = TRY(load_document(options));
  if (const auto* error = std::get_if<feed::ApiError>(&document)) return fail(Errc::invalid, "{}", error->message());
  if (const auto* caps = std::get_if<feed::Caps>(&document)) {
    print_caps(*caps, options.json);
    return {};
  }
  const auto& feed = std::get<feed::Feed>(document);
  if (options.json) {
    fmt::print(
        "{}\n",
        api::dump({{"kind", "feed"}, {"title", feed.title}, {"items", api::json_list(feed.items, inspected_item)}}));
    return {};
  }
  fmt::print("{}: {} item{}\n", one_line(feed.title.empty() ? "(no title)" : feed.title), feed.items.size(),
             feed.items.size() == 1 ? "" : "s");
  for (const auto& item : feed.items) {
    fmt::print("\n{}\n  published  {}\n  size       {}\n  download   {}\n", one_line(item.title),
               item.published ? format_rfc3339(*item.published) : "unknown",
               item.size > 0 ? fmt::format("{} bytes", item.size) : "unknown",
               item.download_url.empty() ? "none" : one_line(mask_url(item.download_url)));
  }
  return {};
}

}  // namespace

Commands inspect_commands() {
  const Option json{"--json", Value::flag, "Print JSON"};
  return {{"inspect", "Show how Weir reads something"},
          {"inspect feed",
           "List the items of a feed",
           inspect_feed,
           {{"SOURCE", Value::path, "A file, an http(s) address, or - for standard input"},
            {"--config", Value::path, "Settings whose route and site credentials an address is fetched with"},
            json},
           "weir inspect feed https://tracker.example.org/rss"},
          {"inspect names",
           "Show what release names say, one result on each line",
           inspect_names,
           {{"[NAME...]", Value::list, "The names (default: one on each line of standard input)"}, json},
           "weir inspect names '[Kumo] Lantern Road - 14v2 [1080p]'"}};
}

}  // namespace weir::cli
