#include "cli/serve.hpp"

#include <malloc.h>
#include <sys/resource.h>

#include <csignal>

#include "api/common/health.hpp"
#include "api/newznab/routes.hpp"
#include "api/qbittorrent/routes.hpp"
#include "api/rss/routes.hpp"
#include "api/subscriptions/routes.hpp"
#include "api/v1/routes.hpp"
#include "api/v1/upkeep.hpp"
#include "base/secret.hpp"
#include "config/data_dir.hpp"
#include "http/server.hpp"
#include "net/web_fetcher.hpp"
#include "runtime/log.hpp"
#include "runtime/system_clock.hpp"
#include "subscribing/indexers.hpp"

namespace weir::cli {
namespace {

void prepare_process() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);  // a write past a size limit should fail, not kill
  if (rlimit files{}; ::getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 16384));
    ::setrlimit(RLIMIT_NOFILE, &files);
  }
#ifdef M_ARENA_MAX
  ::mallopt(M_ARENA_MAX, 2);  // or each short-lived thread leaves a heap of its own behind
#endif
}

// The address that is asked for on the command line, or in weir.toml, outranks that of the YAML files.
Result<config::GatewaySettings> load_gateway(const Path& folder, const ServeOptions& options,
                                             const config::Settings& settings) {
  auto search = TRY(config::load_gateway_settings(folder, options.search_only, std::getenv));
  if (search.log_level) log::set_level(*search.log_level);
  if (!settings.public_url.empty()) search.public_url = settings.public_url;
  if (!options.listen.empty()) search.listen = TRY(config::parse_listen_address(options.listen));
  return search;
}

Result<> serve_searches(const ServeOptions& options) {
  const bool has_file = !options.config.empty();
  const auto settings = has_file ? TRY(config::load_settings(options.config, true)) : config::Settings();
  const auto search = TRY(load_gateway(has_file ? Path(options.config).parent_path() : "/config", options, settings));

  const SystemClock clock;
  Metrics metrics;
  net::WebFetcher fetcher({settings.site_headers, settings.allow_private_hosts});
  Tasks tasks;
  const auto state = TRY(store::redis_state(search.redis_url, clock));
  gateway::Gateway gateway(search, {fetcher, *state, clock, metrics, tasks});

  http::Router router;
  api::add_health_routes(router, metrics, [&] { return state->check(); });
  api::newznab::add_routes(router, gateway, {search.client_keys, search.public_url});
  http::Server server(router, tasks);
  log::info("listening on {}", TRY(server.listen(search.listen.host, search.listen.port)));
  server.run([&] { fetcher.stop(); });
  tasks.finish();
  return {};
}

Result<> serve_everything(const ServeOptions& options) {
  const auto data = TRY(config::DataDir::choose(options.data_dir));
  const Path settings_file = config::choose_settings_file(options.config, data);
  auto settings = TRY(config::load_settings(settings_file, !options.config.empty()));
  if (!options.listen.empty()) settings.listen = TRY(config::parse_listen_address(options.listen));
  std::error_code unreadable;
  const bool stands_alone = !exists(settings_file, unreadable) && exists(data.path / "indexers.yaml", unreadable);
  auto search = TRY(load_gateway(stands_alone ? data.path : settings_file.parent_path(), options, settings));
  const Fd lock = TRY(data.lock());
  const auto api_key = TRY(data.api_key());
  register_secret(api_key);
  search.client_keys.push_back(api_key);
  TRY(make_folder(data.downloads()));
  const auto vault = TRY(store::Vault::open(data.vault_key_file()));
  const auto db = TRY(store::Database::open(data.database()));

  const SystemClock clock;
  Metrics metrics;
  net::WebFetcher source_fetcher({settings.site_headers, settings.allow_private_hosts});
  net::WebFetcher service_fetcher;
  Tasks tasks;
  const auto state =
      search.redis_url.empty() ? store::sqlite_state(*db, clock) : TRY(store::redis_state(search.redis_url, clock));
  gateway::Gateway gateway(search, {source_fetcher, *state, clock, metrics, tasks});
  const delivery::Context context{
      settings,       clock,           *db,   tasks,   metrics,
      source_fetcher, service_fetcher, vault, gateway, (data.path / settings.scripts_dir).lexically_normal()};
  polling::Pipeline pipeline(context, TRY(delivery::Destinations::make(context, data.downloads())));

  http::Auth auth(api_key, clock);
  http::Router router;
  api::add_health_routes(router, metrics,
                         [&] { return db->check_writable().and_then([&] { return state->check(); }); });
  api::rss::add_routes(router, auth, pipeline);
  api::qbittorrent::add_routes(router, auth, pipeline);
  api::v1::add_routes(router, auth, pipeline);
  api::subscriptions::add_routes(router, auth, pipeline);
  api::newznab::add_routes(router, gateway, {search.client_keys, search.public_url});
  api::v1::add_upkeep_routes(router, auth, pipeline);
  http::Server server(router, tasks);
  const auto address = TRY(server.listen(settings.listen.host, settings.listen.port));
  std::ignore = write_file(data.address_file(), address + '\n');  // a full disk should not stop the start

  const auto stop = [&] {
    pipeline.stop();
    source_fetcher.stop();
    service_fetcher.stop();
  };
  const auto started = subscribing::load_secrets(pipeline).and_then([&] { return pipeline.start(); });
  if (started) {
    log::info("weir {} keeps its data in {}", WEIR_VERSION, data.path.string());
    if (!config::environment("WEIR_API_KEY")) log::info("the API key is in {}", data.api_key_file().string());
    log::info("listening on {}", address);
    server.run(stop);
    log::info("stopping");
  }
  stop();
  tasks.finish();
  return started;
}

}  // namespace

Result<> serve(const ServeOptions& options) {
  prepare_process();
  return options.search_only ? serve_searches(options) : serve_everything(options);
}

}  // namespace weir::cli
