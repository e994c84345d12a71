#include "api/v1/upkeep.hpp"

#include "api/common/json_api.hpp"
#include "base/secret.hpp"
#include "store/rules.hpp"

namespace weir::api::v1 {
namespace {

constexpr std::size_t most_due_shown = 5;

Json problem_json(const char* kind, const std::string& name, const std::string& error) {
  return {{"kind", kind}, {"name", name}, {"error", mask(error)}};
}

Json status_json(polling::Pipeline& pipeline, store::Sql& sql) {
  const Time now = pipeline.context.clock.now();
  const bool rss_enabled = pipeline.context.settings.rss.enabled;
  Json failing = Json::array();
  std::multimap<Time, Json> due;
  const auto feeds = store::all_sources(sql);
  for (const auto& feed : feeds) {
    if (!feed.last_error.empty()) failing.push_back(problem_json("feed", feed.path, feed.last_error));
    if (rss_enabled)
      due.emplace(std::max(now, feed.next_poll().value_or(now)), Json{{"kind", "feed"}, {"name", feed.path}});
  }
  std::map<std::string, std::vector<std::string>> stuck;  // titles by reason, since a client that is down holds many
  for (const auto& grab : store::grabs_in(sql, store::GrabState::queued)) {
    if (!grab.reason.empty()) stuck[grab.reason].push_back(grab.title);
  }
  for (const auto& [reason, titles] : stuck)
    failing.push_back(
        problem_json("outbox", titles.size() == 1 ? titles[0] : fmt::format("{} downloads", titles.size()), reason));
  Json due_next = Json::array();
  for (auto& [at, source] : due) {
    source["at"] = unix_seconds(at);
    if (due_next.size() < most_due_shown) due_next.push_back(source);
  }
  return {{"version", WEIR_VERSION},
          {"rss_enabled", rss_enabled},
          {"feeds", feeds.size()},
          {"rules", store::rule_revisions(sql).size()},
          {"subscriptions", 0},
          {"delivered", store::count_grabs_in(sql, store::GrabState::delivered)},
          {"outbox", store::count_grabs_in(sql, store::GrabState::queued)},
          {"review", store::count_grabs_in(sql, store::GrabState::review)},
          {"failing", failing},
          {"due_next", due_next},
          {"budgets", Json::array()}};
}

}  // namespace

void add_upkeep_routes(http::Router& router, http::Auth& auth, polling::Pipeline& pipeline) {
  JsonRoutes routes(router, auth);
  routes.add("GET", "/api/v1/status",
             [&pipeline, started = pipeline.context.clock.now()](const http::Request&) -> Reply {
               Json status = TRY(pipeline.context.db.read([&](store::Sql& sql) { return status_json(pipeline, sql); }));
               status["uptime_secs"] = (pipeline.context.clock.now() - started).count();
               if (const auto writable = pipeline.context.db.check_writable(); !writable)
                 status["failing"].push_back(problem_json("database", "weir.db", writable.error().message));
               return json_response(status);
             });
}

}  // namespace weir::api::v1
