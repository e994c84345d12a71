#include "cli/daemon.hpp"

#include <malloc.h>
#include <pthread.h>
#include <sys/resource.h>

#include <csignal>

#include "base/secret.hpp"
#include "gateway/gateway.hpp"
#include "net/web_fetcher.hpp"
#include "runtime/system_clock.hpp"
#include "store/backup.hpp"
#include "subscribing/indexers.hpp"

namespace weir::cli {
namespace {

Result<config::DataDir> copy_of(const config::DataDir& data, const Path& folder) {
  config::DataDir copy{folder};
  if (exists(data.vault_key_file())) {
    TRY(write_file(copy.vault_key_file(), TRY(read_file(data.vault_key_file())), 0600));
  }
  if (exists(data.database())) TRY(store::write_backup(data.database(), {}, copy.database()));
  return copy;
}

}  // namespace

void prepare_process() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);  // a write past a size limit should fail, not kill
  if (rlimit files{}; ::getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 16384));
    ::setrlimit(RLIMIT_NOFILE, &files);
  }
  // A stack counts in full against a cap on address space, and there is a thread for each job.
  pthread_attr_t threads;
  ::pthread_attr_init(&threads);
  ::pthread_attr_setstacksize(&threads, 1 << 20);
  ::pthread_setattr_default_np(&threads);
  ::pthread_attr_destroy(&threads);
#ifdef M_ARENA_MAX
  ::mallopt(M_ARENA_MAX, 2);  // or each short-lived thread leaves a heap of its own behind
  // Or the buffers of each poll and search would be given back to the system, and faulted in again by the next.
  ::mallopt(M_MMAP_THRESHOLD, 1 << 20);
  ::mallopt(M_TRIM_THRESHOLD, 2 << 20);
#endif
}

// The address that is asked for on the command line, or in weir.toml, outranks that of the YAML files.
Result<config::GatewaySettings> load_gateway(const Path& folder, const DaemonOptions& options,
                                             const config::Settings& settings) {
  auto search = TRY(config::load_gateway_settings(folder, options.search_only, std::getenv));
  log::set_level(settings.log_level.value_or(search.log_level.value_or(options.default_log_level)));
  log::set_format(options.log_format.value_or(settings.log_format));
  if (!settings.public_url.empty()) search.public_url = settings.public_url;
  if (!options.listen.empty()) search.listen = TRY(config::parse_listen_address(options.listen));
  return search;
}

Result<> with_daemon(const DaemonOptions& options, const std::function<Result<>(Daemon&)>& job) {
  prepare_process();
  const auto data =
      TRY(options.on_a_copy ? config::DataDir::find(options.data_dir) : config::DataDir::choose(options.data_dir));
  const Path settings_file = config::choose_settings_file(options.config, data);
  auto settings = TRY(config::load_settings(settings_file, !options.config.empty()));
  if (!options.listen.empty()) settings.listen = TRY(config::parse_listen_address(options.listen));
  std::error_code unreadable;
  const bool stands_alone = !exists(settings_file, unreadable) && exists(data.path / "indexers.yaml", unreadable);
  auto search = TRY(load_gateway(stands_alone ? data.path : settings_file.parent_path(), options, settings));
  std::optional<ScratchFolder> scratch;
  const auto own =
      options.on_a_copy ? TRY(copy_of(data, scratch.emplace(std::filesystem::temp_directory_path()).path())) : data;
  const Fd lock = TRY(own.lock());
  ScratchFolder::remove_all_in(own.path);
  const auto api_key = TRY(own.api_key());
  register_secret(api_key);
  search.client_keys.push_back(api_key);
  TRY(make_folder(own.downloads()));
  const auto vault = TRY(store::Vault::open(own.vault_key_file()));
  const auto db = TRY(store::Database::open(own.database()));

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

  Daemon daemon{{data, std::filesystem::absolute(settings_file)}, search, api_key, *state, pipeline, [&] {
                  pipeline.stop();
                  source_fetcher.stop();
                  service_fetcher.stop();
                }};
  auto result = subscribing::load_secrets(pipeline).and_then([&] { return job(daemon); });
  daemon.stop();
  tasks.finish();
  return result;
}

}  // namespace weir::cli
