#include "api/common/health.hpp"
#include "api/newznab/routes.hpp"
#include "api/qbittorrent/routes.hpp"
#include "api/rss/routes.hpp"
#include "api/subscriptions/routes.hpp"
#include "api/v1/routes.hpp"
#include "api/v1/upkeep.hpp"
#include "cli/daemon.hpp"
#include "http/server.hpp"
#include "net/web_fetcher.hpp"
#include "runtime/log.hpp"
#include "runtime/system_clock.hpp"

namespace weir::cli {
namespace {

Result<> serve_searches(const DaemonOptions& options) {
  prepare_process();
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

Result<> serve_everything(Daemon& daemon) {
  polling::Pipeline& pipeline = daemon.pipeline;
  const delivery::Context& context = pipeline.context;
  const config::DataDir& data = daemon.installation.data;
  http::Auth auth(daemon.api_key, context.clock);
  const http::Router router = make_router(daemon, auth);
  http::Server server(router, context.tasks);
  const auto address = TRY(server.listen(context.settings.listen.host, context.settings.listen.port));
  std::ignore = write_file(data.address_file(), address + '\n');  // a full disk should not stop the start

  TRY(pipeline.start());
  log::info("weir {} keeps its data in {}", WEIR_VERSION, data.path.string());
  if (!config::environment("WEIR_API_KEY")) log::info("the API key is in {}", data.api_key_file().string());
  log::info("listening on {}", address);
  server.run(daemon.stop);
  log::info("stopping");
  daemon.stop();
  context.tasks.finish();  // while the server that they answer to is still there
  return {};
}

}  // namespace

http::Router make_router(Daemon& daemon, http::Auth& auth) {
  polling::Pipeline& pipeline = daemon.pipeline;
  const delivery::Context& context = pipeline.context;
  http::Router router;
  api::add_health_routes(router, context.metrics,
                         [&] { return context.db.check_writable().and_then([&] { return daemon.state.check(); }); });
  api::rss::add_routes(router, auth, pipeline);
  api::qbittorrent::add_routes(router, auth, pipeline);
  api::v1::add_routes(router, auth, pipeline);
  api::subscriptions::add_routes(router, auth, pipeline);
  api::newznab::add_routes(router, context.gateway, {daemon.search.client_keys, daemon.search.public_url});
  api::v1::add_upkeep_routes(router, auth, pipeline, daemon.installation);
  return router;
}

Result<> serve(const DaemonOptions& options) {
  return options.search_only ? serve_searches(options) : with_daemon(options, serve_everything);
}

}  // namespace weir::cli
