#pragma once

#include "config/gateway_settings.hpp"
#include "http/auth.hpp"
#include "http/router.hpp"
#include "polling/backup.hpp"
#include "polling/pipeline.hpp"
#include "store/shared_state.hpp"

namespace weir::cli {

struct DaemonOptions {
  std::string config;
  std::string data_dir;
  std::string listen;
  bool search_only = false;
  std::optional<log::Format> log_format;
  log::Level default_log_level = log::Level::info;
  bool on_a_copy = false;  // of the database and the vault's key, so that a running daemon is not disturbed
};

// All its parts, wired together and not yet started.
struct Daemon {
  polling::Installation installation;
  const config::GatewaySettings& search;
  const std::string& api_key;
  store::SharedState& state;
  polling::Pipeline& pipeline;
  std::function<void()> stop;  // makes whatever is blocked return
};

// The daemon lives for as long as the job runs.
Result<> with_daemon(const DaemonOptions& options, const std::function<Result<>(Daemon&)>& job);
// Also applies what they and `settings` say about the log.
Result<config::GatewaySettings> load_gateway(const Path& folder, const DaemonOptions& options,
                                             const config::Settings& settings);
void prepare_process();

// Every route. It refers to both arguments.
http::Router make_router(Daemon& daemon, http::Auth& auth);
// Returns after SIGTERM or SIGINT.
Result<> serve(const DaemonOptions& options);

}  // namespace weir::cli
