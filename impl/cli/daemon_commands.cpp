#include "cli/call.hpp"
#include "cli/check.hpp"
#include "cli/daemon.hpp"
#include "polling/round.hpp"

namespace weir::cli {
namespace {

DaemonOptions daemon_options(const Call& call) {
  const auto format = call.text("--log-format") == "json" ? log::Format::json : log::Format::text;
  return {.config = call.text("--config"),
          .data_dir = call.text("--data-dir"),
          .listen = call.text("--listen"),
          .search_only = call.has("--search-only"),
          .log_format = call.has("--log-format") ? std::optional(format) : std::nullopt};
}

Result<> run_daemon(Call& call) {
  if (call.has("--search-only") && call.has("--data-dir")) {
    return call.stop(Exit::usage, "--search-only excludes --data-dir");
  }
  return serve(daemon_options(call));
}

Result<> run_once(Call& call) {
  if (!call.has("--once")) return call.stop(Exit::usage, "weir run needs --once\nTo keep running, use \"weir serve\".");
  DaemonOptions options = daemon_options(call);
  options.default_log_level = log::Level::warning;
  return with_daemon(options, [&](Daemon& daemon) -> Result<> {
    const auto round = TRY(polling::run_round(daemon.pipeline));
    TRY(call.done({{"polled", round.polled},
                   {"failed", round.failed},
                   {"delivered", round.delivered},
                   {"stuck", round.stuck},
                   {"review", round.in_review}},
                  call.has("--quiet")
                      ? ""
                      : fmt::format("Polled {}, delivered {}; {} in review", counted(round.polled, "source"),
                                    round.delivered, round.in_review)));
    if (round.failed + round.stuck == 0) return {};
    return fail(Errc::failed, "{} failed, and {} could not be delivered yet\nLater runs try again.",
                counted(round.failed, "poll"), counted(round.stuck, "download"));
  });
}

Result<> run_check(Call& call) {
  DaemonOptions options = daemon_options(call);
  options.default_log_level = log::Level::error;
  options.on_a_copy = true;
  return with_daemon(options, [&](Daemon& daemon) { return check_daemon(call, daemon); });
}

void print_section(Call& call, const char* heading, const Json& rows, const Columns& columns) {
  if (rows.empty()) return;
  std::vector<std::vector<Cell>> cells;
  for (const Json& row : rows) {
    auto& line = cells.emplace_back();
    for (const Column& column : columns) line.push_back(column.cell(row));
    line.front().text.insert(0, "  ");
  }
  call.say("");
  call.say(heading, Style::bold);
  call.print(std::move(cells));
}

Column budget_column(const char* key, const char* things) {
  return {"", [=](const Json& budget) -> Cell {
            if (text_at(budget, key).empty()) return {fmt::format("no limit on {}", things), Style::dim};
            return {fmt::format("{} {} left", text_at(budget, key), things),
                    number_at(budget, key) > 0 ? Style::plain : Style::red};
          }};
}

Result<> show_status(Call& call) {
  const Json status = TRY(call.get("/api/v1/status"));
  const Json& failing = status.at("failing");
  const auto count = [&](const char* key, const char* thing) { return counted(number_at(status, key), thing); };
  call.say(fmt::format("weir {}, up {}: {}", text_at(status, "version"),
                       show_span(Seconds(number_at(status, "uptime_secs"))),
                       failing.empty() ? "all is well" : counted(std::ssize(failing), "problem")),
           failing.empty() ? Style::green : Style::red);
  call.say(fmt::format("{}, {}, {}; {} delivered", count("feeds", "feed"), count("rules", "rule"),
                       count("subscriptions", "subscription"), count("delivered", "download")));
  if (!status.value("rss_enabled", true)) {
    call.say("Feeds and rules are paused by [rss] enabled = false", Style::yellow);
  }
  print_section(
      call, "Failing", failing,
      {{"", "kind"}, {"", "name"}, {"", [](const Json& one) { return Cell{text_at(one, "error"), Style::red}; }}});
  Json waiting = Json::array();
  for (const char* place : {"outbox", "review"}) {
    if (number_at(status, place) > 0) {
      waiting.push_back({{"what", fmt::format("{} in {}", count(place, "download"), place)},
                         {"see", fmt::format("see \"weir {}\"", place)}});
    }
  }
  print_section(call, "Waiting", waiting, {{"", "what"}, {"", "see"}});
  print_section(call, "Due next", status.at("due_next"), {{"", "kind"}, {"", "name"}, {"", "at", Form::when}});
  print_section(call, "Budgets", status.at("budgets"),
                {{"", "indexer"},
                 budget_column("hits_left", "searches"),
                 budget_column("grabs_left", "grabs"),
                 {"", [](const Json& one) {
                    return Cell{time_at(one, "paused_until") ? "back " + when_at(one, "paused_until") : "",
                                Style::yellow};
                  }}});
  TRY(call.done(status, ""));
  if (call.has("--exit-status") && !failing.empty()) {
    return fail(Errc::failed, "{}", counted(std::ssize(failing), "problem"));
  }
  return {};
}

}  // namespace

Commands daemon_commands() {
  using enum Value;
  return {
      {"serve", "Run the daemon", run_daemon,
       local_options() + Options{{"--listen", text, "HOST:PORT of the API (default: 127.0.0.1:8199)"},
                                 {"--search-only", flag,
                                  "Be a stateless Newznab replica on Redis (default: /config/*.yaml and 0.0.0.0:5076)"},
                                 {"--log-format", text, "In place of [log] format", nullptr, "text|json"}},
       "weir serve\nweir serve --data-dir /srv/weir --listen 0.0.0.0:8199"},
      {"status", "Show what is failing, waiting and due next, and the budgets left", show_status,
       Options{{"--exit-status", flag, "Exit with 1 if something is failing"}} + remote_options(), "weir status"},
      {"check", "Check the settings and the database, and try each client, route and indexer", run_check,
       local_options() + Options{remote_options().front()}, "weir check\nweir check --config new.toml"},
      {"run", "Poll what is due, deliver and exit, with no daemon; for cron", run_once,
       Options{{"--once", flag, "Required"}, {"--quiet", flag, "Print failures only"}, remote_options().front()} +
           local_options(),
       "weir run --once --quiet"}};
}

}  // namespace weir::cli
