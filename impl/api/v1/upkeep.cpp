#include "api/v1/upkeep.hpp"

#include "api/common/json_api.hpp"
#include "api/v1/openapi.hpp"
#include "base/secret.hpp"
#include "gateway/gateway.hpp"
#include "polling/import.hpp"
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
  std::map<std::string_view, int> counts;
  for (const auto& source : store::every_source(sql)) {
    const char* kind = source.is_subscription ? "subscription" : "feed";
    ++counts[kind];
    if (!(source.is_subscription ? source.enabled : rss_enabled)) continue;
    if (!source.last_error.empty()) failing.push_back(problem_json(kind, source.path, source.last_error));
    due.emplace(std::max(now, source.next_poll().value_or(now)), Json{{"kind", kind}, {"name", source.path}});
  }
  std::map<std::string, std::vector<std::string>> stuck;  // titles by reason, since a client that is down holds many
  for (const auto& grab : store::grabs_in(sql, store::GrabState::queued)) {
    if (grab.attempts > 0) stuck[grab.reason].push_back(grab.title);
  }
  for (const auto& [reason, titles] : stuck) {
    failing.push_back(
        problem_json("outbox", titles.size() == 1 ? titles[0] : fmt::format("{} downloads", titles.size()), reason));
  }
  Json due_next = Json::array();
  for (auto& [at, source] : due) {
    source["at"] = unix_seconds(at);
    if (due_next.size() < most_due_shown) due_next.push_back(source);
  }
  return {{"version", WEIR_VERSION},
          {"rss_enabled", rss_enabled},
          {"feeds", counts["feed"]},
          {"rules", store::rule_revisions(sql).size()},
          {"subscriptions", counts["subscription"]},
          {"delivered", store::count_grabs_in(sql, store::GrabState::delivered)},
          {"outbox", store::count_grabs_in(sql, store::GrabState::queued)},
          {"review", store::count_grabs_in(sql, store::GrabState::review)},
          {"failing", failing},
          {"due_next", due_next},
          {"budgets", Json::array()}};
}

void add_budgets(gateway::Gateway& gateway, Json& status) {
  using gateway::Use;
  for (const auto& indexer : gateway.all()) {
    gateway::Account& account = indexer->account();
    const auto left = [&](Use use) {
      return account.limit(use) == 0 ? Json() : Json(account.remaining(use).value_or(0));
    };
    const auto usable = account.check(Use::hit);
    status["budgets"].push_back({{"indexer", indexer->settings().name},
                                 {"hits_left", left(Use::hit)},
                                 {"grabs_left", left(Use::pull)},
                                 {"paused_until", usable ? 0 : unix_seconds(usable.error().until.value_or(Time()))}});
    if (!usable && !usable.error().is_limit()) {
      status["failing"].push_back(problem_json("indexer", indexer->settings().name, usable.error().message));
    }
  }
}

Reply post_import(polling::Pipeline& pipeline, const http::Request& request) {
  const Json body = TRY(json_body(request));
  polling::Import import{.program = "import"};
  std::vector<Json> listed;
  JsonReader reader(body);
  reader.read("program", import.program).read("info_hashes", import.info_hashes).read("folders", import.tree.folders);
  TRY(reader.read("feeds", listed).status());
  import.program = one_line(import.program);
  for (const Json& feed : listed) import.tree.feeds.push_back(TRY(imports::read_feed(feed)));
  const auto outcome = [](const Result<store::Source>& feed) {
    return feed ? Json{{"id", feed->id}, {"path", feed->path}} : Json{{"error", mask(feed.error().message)}};
  };
  const auto feeds = TRY(polling::import_feeds(pipeline, import));
  return json_response({{"feeds", json_list(feeds, outcome)}});
}

}  // namespace

void add_upkeep_routes(http::Router& router, http::Auth& auth, polling::Pipeline& pipeline,
                       const polling::Installation& installation) {
  router.add({"GET", "/openapi.json", [](const http::Request&) {
                static const http::Response document = json_response(openapi_document());
                return document;
              }});
  JsonRoutes routes(router, auth);
  routes.add("POST", "/api/v1/import", pipeline, post_import);
  routes.add("GET", "/api/v1/backup", [&pipeline, installation](const http::Request&) -> Reply {
    return http::respond(200, "application/vnd.sqlite3",
                         TRY(polling::make_backup(installation, pipeline.context.settings)));
  });
  routes.add("GET", "/api/v1/status",
             [&pipeline, started = pipeline.context.clock.now()](const http::Request&) -> Reply {
               Json status = TRY(pipeline.context.db.read([&](store::Sql& sql) { return status_json(pipeline, sql); }));
               add_budgets(pipeline.context.gateway, status);
               status["uptime_secs"] = (pipeline.context.clock.now() - started).count();
               if (const auto writable = pipeline.context.db.check_writable(); !writable) {
                 status["failing"].push_back(problem_json("database", "weir.db", writable.error().message));
               }
               return json_response(status);
             });
}

}  // namespace weir::api::v1
