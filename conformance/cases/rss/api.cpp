#include "conformance/cases/support/downloader.hpp"

namespace conform {
namespace {

void expect_refusal(const Response& response, int status) {
  EXPECT_STATUS(response, status);
  if (response.status != status) return;
  EXPECT_SHAPE(response.any_json(), {{"error", "string"}}) << response.request;
  EXPECT_NE(response.any_json()["error"], "") << response.request;
}

CASE("rss/api/every-route-needs-credentials", "RSS-API-1") {
  Native rss(c);
  const Feed feed = rss.add_feed({"Unread"});
  const std::string rule = Native::rule_api(c.name("rule"));
  c.api().put(rule, {{"enabled", false}}).required();
  const Json body = {{"url", rss.new_feed().url}, {"path", c.name("other")}, {"name", c.name("other")}};
  for (const auto& [method, path] : Fields{{"GET", "/api/rss"},
                                           {"GET", "/api/rss/feeds"},
                                           {"POST", "/api/rss/feeds"},
                                           {"PATCH", feed.api()},
                                           {"DELETE", feed.api()},
                                           {"POST", feed.api("/refresh")},
                                           {"GET", feed.api("/articles")},
                                           {"POST", feed.api("/read")},
                                           {"POST", feed.api("/download")},
                                           {"POST", "/api/rss/folders"},
                                           {"GET", "/api/rss/rules"},
                                           {"PUT", rule},
                                           {"DELETE", rule},
                                           {"POST", rule + "/rename"},
                                           {"GET", rule + "/matching"},
                                           {"POST", "/api/rss/preview"},
                                           {"GET", "/api/categories"},
                                           {"GET", "/api/workflows/activity"}}) {
    expect_refusal(c.anonymous().send_json(method, path, method == "GET" ? Json() : body), 401);
  }
  EXPECT_HAS(rss.state(feed), {{"path", feed.path}, {"unread", 1}});
  EXPECT_IS(rss.rule(c.name("rule"))["enabled"], false);
}

CASE("rss/api/wrong-key", "RSS-API-1", "api-key own-server") {
  const std::string key = c.server().variable("api_key");
  for (const std::string& wrong : {key + "x", key.substr(0, key.size() - 1)}) {
    expect_refusal(c.anonymous().with_header("X-Api-Key", wrong).get("/api/rss"), 401);
  }
  expect_refusal(c.anonymous().get("/api/rss", {{"apikey", ""}}), 401);
  expect_refusal(c.anonymous().post("/api/rss/refresh"), 401);
}

CASE("rss/api/key-in-header-or-query", "RSS-API-2", "api-key") {
  const std::string key = c.server().variable("api_key");
  for (const char* route : {"/api/rss/feeds", "/api/v2/torrents/info?hashes=0"}) {
    EXPECT_IS(c.anonymous().with_header("X-Api-Key", key).get(route).json().type(), "array");
    EXPECT_IS(c.anonymous().get(route, {{"apikey", key}}).json().type(), "array");
  }
}

CASE("rss/api/session-opens-native-routes", "RSS-API-3", "password") {
  const Client session = with_cookie_of(c, sign_in_with(c, c.server().variable("password")));
  EXPECT_IS(session.get("/api/rss/feeds").json().type(), "array");
}

Response sign_in_as_anybody(Case& c, const std::string& password) {
  return c.anonymous().form("/api/v2/auth/login", {{"username", "anybody"}, {"password", password}});
}

CASE("rss/api/key-as-password", "RSS-API-4", "api-key own-server") {
  const Response login = sign_in_as_anybody(c, c.server().variable("api_key"));
  EXPECT_IS(login.body, "Ok.");
  EXPECT_IS(with_cookie_of(c, login).get("/api/rss/feeds").json().type(), "array");
}

CASE("rss/api/key-gets-past-a-lock-out", "RSS-API-10", "api-key own-server") {
  for (int guess = 0; guess < 20; ++guess) sign_in_as_anybody(c, "guess " + std::to_string(guess));
  EXPECT_STATUS(sign_in_as_anybody(c, "one more guess"), 403);
  c.answer(sign_in_as_anybody(c, c.server().variable("api_key")).body == "Ok.");
}

CASE("rss/api/unknown-feed", "RSS-API-5") {
  Native rss(c);
  const Feed gone = rss.add_feed();
  c.api().del(gone.api()).required();
  const Feed never{.id = 2000000000};
  expect_refusal(c.api().get(gone.api("/articles")), 404);
  expect_refusal(c.api().patch(never.api(), {{"refresh_secs", 600}}), 404);
  expect_refusal(c.api().del(never.api()), 404);
  expect_refusal(c.api().post(never.api("/refresh")), 404);
  expect_refusal(c.api().post(never.api("/read")), 404);
}

CASE("rss/api/unknown-rule", "RSS-API-5") {
  const std::string rule = Native::rule_api(c.name("unknown"));
  expect_refusal(c.api().del(rule), 404);
  expect_refusal(c.api().get(rule + "/matching"), 404);
  expect_refusal(c.api().post(rule + "/rename", {{"name", c.name("other")}}), 404);
}

CASE("rss/api/body-is-not-json", "RSS-API-5") {
  Native rss(c);
  const Feed feed = rss.add_feed({"Unread"});
  for (const auto& [method, path] : Fields{{"POST", "/api/rss/feeds"},
                                           {"PATCH", feed.api()},
                                           {"POST", feed.api("/read")},
                                           {"POST", "/api/rss/preview"},
                                           {"PUT", Native::rule_api(c.name("rule"))}}) {
    expect_refusal(c.api().send({method, path, {{"Content-Type", "application/json"}}, R"({"guid": )"}), 400);
  }
  EXPECT_IS(rss.article(feed, "Unread")["read"], false);
}

CASE("rss/api/empty-body", "RSS-API-6") {
  Native rss(c);
  const Feed feed = rss.add_feed();
  EXPECT_HAS(c.api().patch(feed.api(), {}).json(), {{"url", feed.url}, {"path", feed.path}});
  EXPECT_HAS(rss.save_rule(c.name("rule"), {}).json(), {{"enabled", true}, {"mustContain", ""}});
  expect_refusal(c.api().post("/api/rss/feeds"), 400);
}

CASE("rss/api/overview", "RSS-API-7") {
  Native rss(c);
  Feed feed = rss.new_feed();
  feed.path = c.name("folder") + "\\Tracker";
  feed = rss.add(feed);
  rss.save_rule(c.name("rule"), {{"mustContain", "vexmoor"}}).required();
  const Json all = c.api().get("/api/rss").json();
  EXPECT_HAS(all, {{"enabled", true}, {"min_refresh_secs", 300}});
  EXPECT_SHAPE(all, {{"max_articles", "number"}, {"default_refresh_secs", "number"}});
  EXPECT_IS(all["feeds"].find("id", feed.id), rss.state(feed));
  EXPECT_IS(all["rules"].find("name", c.name("rule")), rss.rule(c.name("rule")));
  EXPECT_HAS(all["folders"], c.name("folder"));
}

CASE("rss/api/two-views-of-one-store", "RSS-API-8") {
  Native rss(c);
  Qbit qb(c);
  const Feed feed = rss.add_feed({"Seen", "Unseen"});
  EXPECT_HAS(qb.item(feed.path), {{"url", feed.url}, {"uid", rss.state(feed)["uid"]}});
  qb.post("rss/markAsRead", {{"itemPath", feed.path}, {"articleId", rss.article(feed, "Seen")["guid"].str()}})
      .required();
  qb.post("rss/moveItem", {{"itemPath", feed.path}, {"destPath", c.name("moved")}}).required();
  EXPECT_HAS(rss.state(feed), {{"path", c.name("moved")}, {"unread", 1}});
  rss.save_rule(c.name("native"), {{"mustContain", "one"}}).required();
  qb.save_rule(c.name("compatible"), {{"mustContain", "two"}}).required();
  EXPECT_IS(qb.rule(c.name("native"))["mustContain"], "one");
  EXPECT_IS(rss.rule(c.name("compatible"))["mustContain"], "two");
}

CASE("rss/api/all-survives-a-restart", "RSS-API-9", "own-server") {
  Native rss(c);
  const Feed feed = rss.add_feed({"Seen", "Unseen"});
  c.api().patch(feed.api(), {{"refresh_secs", 4321}, {"path", "Folder\\Tracker"}}).required();
  c.api().post(feed.api("/read"), {{"guid", rss.article(feed, "Seen")["guid"]}}).required();
  c.api().post("/api/rss/folders", {{"path", "Empty"}}).required();
  const Json rule = Json::parse(R"({"priority": 7, "lastMatch": "Mon, 21 Sep 2026 14:13:20 +0000",
    "previouslyMatchedEpisodes": ["S01E01"], "torrentParams": {"category": "tv", "tags": ["a"], "stopped": true}})");
  rss.save_rule("rule", rule).required();
  const Json articles = rss.articles(feed);
  c.server().restart();
  EXPECT_HAS(rss.state(feed), {{"refresh_secs", 4321}, {"path", "Folder\\Tracker"}, {"url", feed.url}});
  EXPECT_IS(rss.articles(feed), articles);
  EXPECT_HAS(rss.rule("rule"), rule);
  EXPECT_HAS(c.api().get("/api/rss").json()["folders"], "Empty");
}

// Hydranos does not say whether it lists categories in an array or by name.
Json category_named(Case& c, const std::string& name) {
  const Json all = c.api().get("/api/categories").json();
  return all.type() == "array" ? all.find("name", name) : all[name];
}

CASE("rss/categories/create", "RSS-CAT-1") {
  Native rss(c);
  const Json plain = {{"name", c.name("plain")}, {"save_path", c.folder("plain")}};
  EXPECT_STATUS(c.api().post("/api/categories", plain), 201);
  EXPECT_HAS(category_named(c, c.name("plain")), {{"save_path", c.folder("plain")}, {"mode", "race"}});
  EXPECT_IS(category_named(c, rss.add_category("kept", "HOARD"))["mode"], "hoard");
  expect_refusal(c.api().post("/api/categories", plain), 409);
  expect_refusal(c.api().post("/api/categories", plain.merged({{"name", c.name("odd")}, {"mode", "stroll"}})), 400);
  EXPECT_IS(Qbit(c).get("torrents/categories").json()[c.name("plain")]["savePath"], c.folder("plain"));
}

CASE("rss/categories/change", "RSS-CAT-2") {
  const std::string name = Native(c).add_category("tv", "hoard");
  EXPECT_STATUS(c.api().put("/api/categories/" + name, {{"save_path", c.folder("other")}}), 200);
  EXPECT_HAS(category_named(c, name), {{"save_path", c.folder("other")}, {"mode", "hoard"}});
  EXPECT_STATUS(c.api().put("/api/categories/" + name, {{"mode", "race"}}), 200);
  EXPECT_HAS(category_named(c, name), {{"save_path", c.folder("other")}, {"mode", "race"}});
}

CASE("rss/categories/rules-follow-a-rename", "RSS-CAT-3") {
  Native rss(c);
  const std::string name = rss.add_category("tv");
  const std::string other = rss.add_category("films");
  rss.save_rule(c.name("follows"), {{"assignedCategory", name}}).required();
  rss.save_rule(c.name("stays"), {{"assignedCategory", other}}).required();
  expect_refusal(c.api().put("/api/categories/" + name, {{"name", other}}), 409);
  EXPECT_HAS(c.api().put("/api/categories/" + name, {{"name", c.name("shows")}}).json(),
             {{"name", c.name("shows")}, {"followed", {{"rss_rules", 1}}}});
  EXPECT_IS(rss.rule(c.name("follows"))["assignedCategory"], c.name("shows"));
  EXPECT_IS(rss.rule(c.name("stays"))["assignedCategory"], other);
  EXPECT_FALSE(category_named(c, name).exists());
}

CASE("rss/categories/delete", "RSS-CAT-4") {
  const std::string name = Native(c).add_category("tv");
  EXPECT_IS(c.api().del("/api/categories/" + name).json()["cleared"], 0);
  EXPECT_FALSE(category_named(c, name).exists());
}

}  // namespace
}  // namespace conform
