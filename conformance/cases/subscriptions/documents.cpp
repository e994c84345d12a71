#include "conformance/cases/subscriptions/subscriber.hpp"

namespace conform::subscriptions {
namespace {

const std::string unknown_id = "00000000-0000-4000-8000-000000000000";

CASE("subscriptions/documents/defaults", "SUB-DOC-1") {
  const Json made = Subscription(c, source(c.mock<Podcast>())).get();
  EXPECT_HAS(made, R"({"mode": "review", "category_id": null, "interval_seconds": 3600, "backlog": {"mode": "from_now"},
    "category_map": [], "source_categories": [], "every_release": false, "schedule": null, "script_arguments": [],
    "primed": false, "last_run_at": null, "next_run_at": null, "consecutive_failures": 0, "last_error": null,
    "has_secret": false})"_json);
  EXPECT_SHAPE(made, {{"id", "string"}, {"created_at", "string"}, {"updated_at", "string"}});
}

CASE("subscriptions/documents/replace-list-delete", "SUB-DOC-2") {
  const Json feed = source(c.mock<Podcast>());
  const Subscription later(c, feed, {{"name", c.name("b")}, {"interval_seconds", 900}});
  const Subscription earlier(c, feed, {{"name", c.name("a")}});
  const std::string list = c.api().get(subscriptions_api).body;
  EXPECT_HAS(list, later.id);
  EXPECT_LT(list.find(earlier.id), list.find(later.id));
  const Json tidied = c.api()
                          .put(later.path(), document(c, feed, R"({"source_categories": [" 5040", "5040", "2000"],
    "filters": {"title_contains": ["a", " "]}})"_json))
                          .json();
  EXPECT_HAS(
      tidied,
      R"({"interval_seconds": 3600, "source_categories": ["5040", "2000"], "filters": {"title_contains": ["a"]}})"_json);
  later.poll();
  EXPECT_STATUS(c.api().del(later.path()), 204);
  EXPECT_FALSE(later.get().exists());
  EXPECT_IS(later.runs(), Json::list());
}

CASE("subscriptions/documents/presentation-is-kept", "SUB-DOC-3") {
  Subscription subscription(c, source(c.mock<mocks::Indexer>()));
  EXPECT_HAS(subscription.get(), {{"view", "list"}, {"autoplay", false}, {"card_ratio", "2:1"}});
  for (const char* ratio : {"1:1", "2:3", "3:2", "16:9", "4:3", "2:1"}) {
    const Json chosen{{"view", "cards"}, {"autoplay", true}, {"card_ratio", ratio}};
    EXPECT_HAS(subscription.change(chosen).json(), chosen);
    EXPECT_HAS(
        c.api().get(subscriptions_api + "/export").json()["subscriptions"].find("name", subscription.get()["name"]),
        chosen);
  }
  EXPECT_STATUS(subscription.change({{"card_ratio", "5:4"}}), 400, 422);
}

CASE("subscriptions/documents/refusals", "SUB-DOC-4") {
  const Json feed = source(c.mock<Podcast>());
  expect_answers(c, feed, R"([
    [{"url": "not an address"}, 400, "subscription.url_invalid"], [{"url": "file:///feed.xml"}, 400, "subscription.url_scheme"],
    [{"kind": "telegraph"}, 422, "request.body_invalid"], [{"mode": 7}, 422, "request.body_invalid"],
    [{"interval_seconds": 299}, 422, "subscription.interval_invalid"], [{"interval_seconds": 300}, 201],
    [{"interval_seconds": 604801}, 422, "subscription.interval_invalid"], [{"interval_seconds": 604800}, 201],
    [{"card_ratio": "5:4"}, 422, "subscription.card_ratio_unknown"], [{"name": " "}, 422, "subscription.name_invalid"],
    [{"filters": {"min_duration_seconds": 9, "max_duration_seconds": 8}}, 422, "subscription.duration_range_invalid"],
    [{"indexer_search": {"query": "show"}}, 422, "subscription.search_kind"],
    [{"git_release": {"prereleases": true}}, 422, "subscription.git_release_kind"],
    [{"schedule": "0 6 * * *"}, 422, "subscription.schedule_kind"],
    [{"script_arguments": ["a"]}, 422, "subscription.script_arguments_kind"],
    [{"indexer_id": "00000000-0000-4000-8000-000000000000"}, 422, "subscription.indexer_kind"],
    [{"kind": "indexer", "indexer_search": {"query": "ab"}}, 422, "indexer.query_too_short"],
    [{"kind": "indexer", "indexer_search": {"query": "a\nbc"}}, 422, "indexer.query_invalid"],
    [{"kind": "indexer", "indexer_search": {"max_age_days": 0}}, 422, "indexer.max_age_invalid"],
    [{"kind": "indexer", "indexer_search": {"pretime": 3}}, 422, "indexer.pretime_invalid"],
    [{"kind": "git_release"}, 422, "subscription.git_forge_unknown"],
    [{"kind": "git_release", "git_release": {"forge": "github"}}, 422, "subscription.git_repository_invalid"]])"_json);
  expect_answers(c, feed,
                 {{{{"filters", {{"title_excludes", numbered("x", 32)}}}}, 201},
                  {{{"filters", {{"title_excludes", numbered("x", 33)}}}}, 422, "subscription.filters_too_many"},
                  {{{"source_categories", numbered("", 200)}}, 201},
                  {{{"source_categories", numbered("", 201)}}, 422, "subscription.source_categories_too_many"}});
  EXPECT_IS(c.api().post(subscriptions_api, document(c, feed, {{"interval_seconds", 1}})).any_json()["params"],
            {{"minimum", "300"}, {"maximum", "604800"}});
}

CASE("subscriptions/documents/coded-errors", "SUB-DOC-5") {
  const Subscription own(c, source(c.mock<Podcast>()));
  struct Row {
    std::string method, path, body;
    int status;
    const char* code;
  };
  const std::string base = subscriptions_api + "/";
  for (const Row& row :
       {Row{"POST", subscriptions_api, "{", 400, "request.body_invalid"},
        {"DELETE", base + "seven", "", 400, "request.invalid_id"},
        {"POST", base + unknown_id + "/poll", "", 404, "subscription.not_found"},
        {"PUT", base + "items/" + unknown_id, R"({"state": "queued"})", 404, "subscription.item_not_found"},
        {"GET", own.path("/items/page?limit=many"), "", 400, "request.query_invalid"},
        {"PUT", own.path("/items/pending"), R"({"state": "skipped"})", 422, "subscription.bulk_state_invalid"},
        {"POST", own.path("/items/requeue"), R"({"item_ids": []})", 400, "request.bulk_range"},
        {"POST", own.path("/caps"), "", 422, "subscription.not_an_indexer"},
        {"DELETE", "/api/v1/indexers/" + unknown_id, "", 404, "indexer.not_found"},
        {"DELETE", "/api/v1/site-rules/" + c.name("none"), "", 404, "site_rules.not_found"}}) {
    const Response answer = c.api().send({row.method, row.path, {{"Content-Type", "application/json"}}, row.body});
    EXPECT_STATUS(answer, row.status);
    EXPECT_IS(answer.any_json()["code"], row.code);
    EXPECT_SHAPE(answer.any_json(), {{"error", "string"}});
  }
}

CASE("subscriptions/documents/duplicate", "SUB-DOC-6", "duplicate own-server") {
  auto& indexer = c.mock<mocks::Indexer>();
  const Json fields = R"({"interval_seconds": 900, "filters": {"title_contains": ["show"]}})"_json;
  const Subscription original(c, source(indexer), fields);
  original.poll();
  const Json copy = c.api().post(original.path("/duplicate")).json();
  EXPECT_HAS(
      copy, fields.merged({{"url", indexer.url("/api")}, {"has_secret", true}, {"primed", false}, {"enabled", false}}));
  EXPECT_NE(copy["id"], Json(original.id));
}

CASE("subscriptions/access/credentials-are-needed", "SUB-ACCESS-1", "own-server") {
  c.api().get(subscriptions_api).json().items();
  for (const Client& client : {c.anonymous(), c.anonymous().with_header("Authorization", "Bearer wrong")}) {
    for (const Response& answer : {client.get(subscriptions_api), client.get("/api/v1/indexers"),
                                   client.get("/api/v1/site-rules"), client.post("/mcp", Json::object())}) {
      EXPECT_STATUS(answer, 401);
      EXPECT_IS(answer.any_json()["code"], "auth.session_required");
    }
  }
  EXPECT_STATUS(c.anonymous().get("/api/v1/health"), 200);
}

CASE("subscriptions/access/each-route-has-its-scope", "SUB-ACCESS-2", "scoped-keys") {
  const Subscription own(c, source(c.mock<Podcast>()));
  const Fields routes{{"api:config", "GET " + subscriptions_api},
                      {"api:config", "GET /api/v1/site-rules"},
                      {"api:queue", "POST " + own.path("/poll")},
                      {"api:secrets", "GET /api/v1/indexers"},
                      {"api:intake", "POST /api/v1/indexers/grab"},
                      {"api:admin", "GET " + subscriptions_api + "/export"},
                      {"api:admin", "GET /api/v1/keys"}};
  for (const std::string held :
       {"api:read", "api:intake", "api:queue", "api:config", "api:secrets", "api:admin", "api:metrics", "api:*"}) {
    const Client client = with_scopes(c, {held});
    for (const auto& [needed, route] : routes) {
      const Response answer = client.send({mocks::split(route, ' ')[0], mocks::split(route, ' ')[1]});
      EXPECT_IS(answer.status == 403, held != needed && held != "api:*") << held << " on " << route;
      if (answer.status == 403) {
        EXPECT_HAS(answer.any_json(), {{"code", "auth.scope_insufficient"}, {"params", {{"scope", needed}}}});
      }
    }
  }
}

CASE("subscriptions/bundle/travels-by-name-without-credentials", "SUB-BUNDLE-1", "own-server") {
  auto& indexer = c.mock<mocks::Indexer>();
  const Json category = make_category(c, "tv");
  const Json kept =
      R"({"name": "Shows", "mode": "auto_queue", "interval_seconds": 900, "filters": {"title_contains": ["show"]}})"_json;
  const Subscription original(c, source(indexer), kept.with("category_id", category));
  const Json bundle = c.api().get(subscriptions_api + "/export").json();
  EXPECT_LACKS(bundle.dump(), indexer.key());
  EXPECT_IS(bundle["subscriptions"].at(0)["category_name"], c.name("tv"));

  const Client other = c.replica().api();
  for (const std::string& name : {c.name("first"), c.name("tv")}) {
    other.post("/api/categories", {{"name", name}}).required();
  }
  EXPECT_HAS(other.post(subscriptions_api + "/import", bundle).json(), {{"created", 1}, {"skipped", 0}});
  EXPECT_HAS(other.get(subscriptions_api).json().at(0), kept.with("has_secret", false));
  EXPECT_IS(other.get(subscriptions_api + "/export").json()["subscriptions"].at(0)["category_name"], c.name("tv"));
}

CASE("subscriptions/bundle/what-an-import-skips", "SUB-BUNDLE-2", "own-server") {
  const Json feed =
      source(c.mock<Podcast>()).merged({{"enabled", true}, {"mode", "review"}, {"interval_seconds", 3600}});
  const Subscription taken(c, feed, {{"name", "Taken"}});
  const Json bundle = c.api().get(subscriptions_api + "/export").json();
  EXPECT_HAS(bundle, {{"format", "rdownloader-area-bundle"}, {"version", 1}});
  const std::vector<Json> entries{
      feed.with("name", "Taken"), feed.with("name", "Bad").with("interval_seconds", 1),
      feed.merged({{"name", "Keyed"}, {"api_key_required", true}, {"category_name", "unknown"}})};
  EXPECT_HAS(c.api().post(subscriptions_api + "/import", bundle.with("subscriptions", entries)).json(),
             {{"created", 1}, {"skipped", 2}});
  EXPECT_HAS(c.api().get(subscriptions_api).json().find("name", "Keyed"),
             {{"enabled", false}, {"category_id", nullptr}});
  for (const auto& [wrong, code] : {std::pair(bundle.with("format", "other"), "backup.format_unsupported"),
                                    {bundle.with("version", 99), "backup.version_unsupported"},
                                    {bundle.without("subscriptions"), "backup.area_missing"}}) {
    EXPECT_IS(c.api().post(subscriptions_api + "/import", wrong).any_json()["code"], code);
  }
}

CASE("subscriptions/mcp/lists-its-tools", "SUB-MCP-1") {
  const Json hello =
      R"({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "suite", "version": "1"}})"_json;
  EXPECT_SHAPE(rpc(c.api(), "initialize", hello)["result"],
               {{"protocolVersion", "string"}, {"capabilities", "object"}, {"serverInfo", "object"}});
  const Json tools = rpc(c.api(), "tools/list", Json::object())["result"]["tools"];
  for (const std::string& name : mocks::split(
           "list_subscriptions create_subscription update_subscription delete_subscription set_subscription_enabled "
           "get_subscription_review_summary list_subscription_items list_subscription_runs review_subscription_item "
           "review_pending_subscription_items requeue_subscription_items clear_subscription_history list_site_rules "
           "create_site_rule update_site_rule delete_site_rule test_site_rule set_site_rule_enabled poll_subscription "
           "list_indexers search_indexers grab_indexer_results",
           ' ')) {
    EXPECT_IS(tools.find("name", name)["inputSchema"]["type"], "object") << name;
  }
}

CASE("subscriptions/mcp/does-what-the-routes-do", "SUB-MCP-2", "own-server") {
  auto& podcast = c.mock<Podcast>();
  podcast.publish_all({"A", "B"});
  const Client mcp = c.api();
  const Json definition = document(c, source(podcast), reviewing());
  const Json made{{"id", tool(mcp, "create_subscription", {{"definition", definition}})["id"]}};
  EXPECT_IS(tool(mcp, "poll_subscription", made), {{"polling", made["id"]}});
  c.until("a run", [&] { return tool(mcp, "list_subscription_runs", made).size() == 1; });
  const Json first = tool(mcp, "list_subscription_items", made)["items"].at(0)["id"];
  EXPECT_IS(tool(mcp, "review_subscription_item", {{"id", first}, {"state", "dismissed"}}),
            {{"item", first}, {"state", "dismissed"}});
  EXPECT_IS(tool(mcp, "review_pending_subscription_items", made.with("state", "dismissed"))["updated"], 1);
  EXPECT_IS(tool(mcp, "clear_subscription_history", made), {{"deleted_items", 2}, {"deleted_runs", 1}});
  EXPECT_IS(tool(mcp, "update_subscription", made.with("definition", definition.with("api_key", "a-key")))["code"],
            "request.credential_rejected");
  EXPECT_IS(tool(mcp, "update_subscription", made.with("definition", definition.with("name", "New")))["name"], "New");
  EXPECT_IS(tool(mcp, "delete_subscription", made), {{"deleted", made["id"]}});
  EXPECT_IS(tool(mcp, "poll_subscription", made)["code"], "subscription.not_found");
}

CASE("subscriptions/mcp/a-tool-costs-its-scope", "SUB-MCP-3", "scoped-keys") {
  const Client mcp = with_scopes(c, {"api:config"});
  EXPECT_IS(tool(mcp, "list_subscriptions").type(), "array");
  EXPECT_IS(rpc(mcp, "tools/call", {{"name", "list_indexers"}})["error"]["data"],
            {{"code", "auth.scope_insufficient"}, {"scope", "api:secrets"}, {"tool", "list_indexers"}});
}

}  // namespace
}  // namespace conform::subscriptions
