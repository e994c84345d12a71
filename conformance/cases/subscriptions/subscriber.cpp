#include "conformance/cases/subscriptions/subscriber.hpp"

#include <fmt/core.h>

#include <filesystem>

namespace conform::subscriptions {

Json reviewing(const Json& more) { return R"({"backlog": {"mode": "review_all"}})"_json.merged(more); }

Json taking(const Json& more) {
  return R"({"mode": "auto_queue", "backlog": {"mode": "since", "since": "2000-01-01T00:00:00Z"}})"_json.merged(more);
}

Json source(const std::string& kind, const std::string& url) { return {{"kind", kind}, {"url", url}}; }
Json source(const Podcast& podcast) { return source("feed", podcast.feed_url()); }
Json source(const mocks::Indexer& indexer) {
  return source("indexer", indexer.url("/api")).with("api_key", indexer.key());
}

Json source(const mocks::Forge& forge) {
  return source("git_release", forge.repository_url()).with("git_release", {{"forge", forge.flavour()}});
}

Json document(Case& c, const Json& source, const Json& fields) {
  static int made = 0;
  return source.with("name", c.name(std::to_string(++made))).with("enabled", false).merged(fields);
}

static void remove_afterwards(Case& c, const std::string& path) {
  c.clean_up([&c, path] { c.api().del(path); });
}

Subscription::Subscription(Case& c, const Json& source, const Json& fields)
    : c(c), document_(document(c, source, fields)) {
  if (document_["mode"] == "auto_queue") c.need("adds");
  id = c.api().post(subscriptions_api, document_).json()["id"].str();
  document_ = document_.without("api_key");
  remove_afterwards(c, path());
}

Json Subscription::get() const { return c.api().get(subscriptions_api).json().find("id", id); }

Response Subscription::change(const Json& fields) {
  document_ = document_.merged(fields);
  return c.api().put(path(), document_);
}

Json Subscription::runs() const { return c.api().get(path("/runs")).json(); }
void Subscription::start_poll() const { EXPECT_STATUS(c.api().post(path("/poll")), 202); }

Json Subscription::poll() const {
  const std::size_t before = runs().size();
  start_poll();
  return await_run(before + 1);
}

Json Subscription::await_run(std::size_t count) const {
  c.until(fmt::format("run {} is recorded", count), [&] { return runs().size() >= count; });
  return runs().at(0);
}

std::int64_t Subscription::seconds_to_next_run() const {
  const Json now = get();
  return unix_time(now["next_run_at"]) - unix_time(now["last_run_at"]);
}

Json Subscription::page(const std::string& state, Fields more) const {
  more.emplace_back("state", state);
  return c.api().get(path("/items/page"), more).json();
}

Json Subscription::titles(const std::string& state) const {
  return page(state, {{"limit", "200"}})["items"].pluck("title").sorted();
}

Json Subscription::verdicts() const {
  Json all = Json::object();
  for (const Json& item : page("all", {{"limit", "200"}})["items"].items()) {
    const std::string title = item["title"].str();
    all = all.with(all[title].exists() ? title + " (again)" : title,
                   item[item["state"] == "skipped" ? "reason" : "state"]);
  }
  return all;
}

Json Subscription::item(const std::string& title) const {
  return page("all", {{"limit", "200"}})["items"].find("title", title);
}

Response Subscription::decide(const std::string& title, const std::string& state) const {
  if (state == "queued") c.need("adds");
  return c.api().put(subscriptions_api + "/items/" + item(title)["id"].str(), {{"state", state}});
}

Json Subscription::decide_all(const Json& request) const {
  if (request["state"] == "queued") c.need("adds");
  return c.api().put(path("/items/pending"), request).json();
}

Json Subscription::requeue(const Strings& titles, bool allow_duplicate) const {
  c.need("adds");
  Strings ids;
  for (const std::string& title : titles) ids.push_back(item(title)["id"].str());
  return c.api().post(path("/items/requeue"), {{"item_ids", ids}, {"allow_duplicate", allow_duplicate}}).json();
}

Json make_category(Case& c, const std::string& word, const std::string& engine) {
  c.need("native-api");
  c.api().post("/api/categories", {{"name", c.name(word)}, {"save_path", c.folder(word)}, {"mode", engine}}).required();
  remove_afterwards(c, "/api/categories/" + c.name(word));
  return c.name(word);
}

Json downloads(Case& c, const std::string& folder) {
  c.need("watch-folder");
  Strings contents;
  for (const std::string& file : mocks::files_below(folder.empty() ? c.watch_folder() : folder)) {
    if (!mocks::contains(file, "/.weir-") && !file.ends_with(".part")) contents.push_back(mocks::read_file(file));
  }
  return Json(contents).sorted();
}

void expect_downloads(Case& c, const Strings& contents, const std::string& folder) {
  if (c.has("outbox")) {
    c.until_is("the outbox", [&] { return c.api().get("/api/v1/outbox").json()["items"]; }, Json::list());
  }
  c.until_is("the downloaded files", [&] { return downloads(c, folder); }, Json(contents).sorted());
}

void expect_answers(Case& c, const Json& source, const Json& rows) {
  for (const Json& row : rows.items()) {
    SCOPED_TRACE(row.dump().substr(0, 200));
    const Response answer = c.api().post(subscriptions_api, document(c, source, row.at(0)));
    if (answer.ok()) c.api().del(subscriptions_api + "/" + answer.json()["id"].str());
    EXPECT_IS(answer.status, row.at(1)) << answer.body;
    if (row.size() > 2) {
      EXPECT_IS(answer.any_json()["code"], row.at(2));
    }
  }
}

void expect_hidden(const Subscription& subscription, const std::string& secret) {
  Case& c = subscription.c;
  for (const std::string& path : {subscriptions_api, subscriptions_api + "/export", subscription.path("/runs")}) {
    EXPECT_LACKS(c.api().get(path).json().dump(), secret) << path;
  }
  if (c.has("own-server")) {
    EXPECT_LACKS(c.server().log(), secret);
  }
}

Json script(Case& c, const std::string& name, const std::string& text) {
  const std::string folder = c.scratch() + "/scripts";
  c.configure({{"daemon.scripts_dir", folder}});
  mocks::write_file(folder + "/" + name, text);
  if (text.starts_with("#!")) std::filesystem::permissions(folder + "/" + name, std::filesystem::perms::owner_all);
  return source("script", "script:" + name);
}

Json site_rule(Case& c, const mocks::ReleaseSite& site) {
  const Json rule = R"j({"name": "Mock site", "group": "mocks", "version": 1, "match": {"paths": ["^/release/"]},
    "steps": [{"kind": "fetch"}, {"kind": "regex", "pattern": "class=\"dl\" href=\"([^\"]+)\"", "into": "links", "all": true}],
    "package": {"from": "title"}, "mirrors": true, "checked": "2025-06-01"})j"_json;
  return rule.merged(
      {{"id", c.name("rule")}, {"probe", site.url("/release/1")}, {"match", {{"hosts", Strings{site.host()}}}}});
}

Json recognised(Case& c, const mocks::ReleaseSite& site, const Json& rule) {
  c.api().post("/api/v1/site-rules", {{"rule", rule.otherwise(site_rule(c, site))}, {"enabled", true}}).json();
  remove_afterwards(c, "/api/v1/site-rules/" + c.name("rule"));
  return source("site_rule", site.url("/series"));
}

Client with_scopes(Case& c, const Strings& scopes) {
  c.need("scoped-keys");
  const Json key = c.api().post("/api/v1/keys", {{"name", c.name("key")}, {"scopes", scopes}}).json();
  remove_afterwards(c, "/api/v1/keys/" + key["id"].str());
  return c.anonymous().with_header("Authorization", "Bearer " + key["token"].str());
}

Json rpc(const Client& client, const std::string& method, const Json& parameters) {
  const Json message{{"jsonrpc", "2.0"}, {"id", 1}, {"method", method}, {"params", parameters}};
  const Response answer = client.with_header("Accept", "application/json, text/event-stream").post("/mcp", message);
  if (!answer.header("Content-Type").starts_with("text/event-stream")) return answer.json();
  return Json::parse(mocks::regex_find(answer.body, "data: *(\\{.*)").at(1));
}

Json tool(const Client& client, const std::string& name, const Json& arguments) {
  const Json result = rpc(client, "tools/call", {{"name", name}, {"arguments", arguments}})["result"];
  Json output = Json::parse(result["content"].at(0)["text"].str());
  EXPECT_IS(result["isError"] == true, output["error"].exists()) << name;
  return output;
}

std::int64_t unix_time(const Json& rfc3339) { return mocks::parse_time(rfc3339.str(), "%Y-%m-%dT%T"); }

Strings numbered(const std::string& prefix, int count) {
  Strings names;
  for (int number = 1; number <= count; ++number) names.push_back(fmt::format("{}{:03}", prefix, number));
  return names;
}

}  // namespace conform::subscriptions
