#include "conformance/cases/support/downloader.hpp"

namespace conform {
namespace {

CASE("rss/v2/missing-parameter-is-named", "RSS-V2-1") {
  Qbit qb(c);
  for (const auto& [route, name] : Fields{{"addFolder", "path"},
                                          {"addFeed", "url"},
                                          {"removeItem", "path"},
                                          {"refreshItem", "itemPath"},
                                          {"removeRule", "ruleName"}}) {
    const Response answer = qb.post("rss/" + route);
    EXPECT_STATUS(answer, 400);
    EXPECT_IS(answer.body, "Missing parameter: " + name);
  }
  EXPECT_IS(qb.post("rss/moveItem", {{"itemPath", c.name("a")}}).body, "Missing parameter: destPath");
  EXPECT_IS(qb.post("rss/setFeedURL", {{"path", c.name("a")}}).body, "Missing parameter: url");
}

CASE("rss/v2/malformed-values", "RSS-V2-2") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  const std::string ftp = mocks::replace_all(feed.url, "http:", "ftp:");
  EXPECT_STATUS(qb.post("rss/addFeed", {{"url", ftp}, {"path", c.name("ftp")}}), 400);
  EXPECT_STATUS(qb.post("rss/setFeedURL", {{"url", ftp}, {"path", feed.path}}), 400);
  for (const char* document :
       {"{not json", R"({"useRegex": true, "mustContain": "("})", R"({"episodeFilter": "zz"})"}) {
    EXPECT_STATUS(qb.post("rss/setRule", {{"ruleName", c.name("rule")}, {"ruleDef", document}}), 400) << document;
  }
  EXPECT_FALSE(qb.rule(c.name("rule")).exists());
}

CASE("rss/v2/other-refusals", "RSS-V2-3") {
  Qbit qb(c);
  for (const char* word : {"one", "two"}) qb.save_rule(c.name(word), Json::object()).required();
  const std::string unknown = c.name("unknown");
  for (const Response& answer :
       {qb.post("rss/refreshItem", {{"itemPath", unknown}}), qb.post("rss/markAsRead", {{"itemPath", unknown}}),
        qb.post("rss/removeRule", {{"ruleName", unknown}}),
        qb.post("rss/renameRule", {{"ruleName", unknown}, {"newRuleName", c.name("new")}}),
        qb.post("rss/renameRule", {{"ruleName", c.name("one")}, {"newRuleName", c.name("two")}})}) {
    EXPECT_STATUS(answer, 409);
    EXPECT_HAS(answer.header("Content-Type"), "text/plain") << answer.request;
    EXPECT_NE(answer.body, "") << answer.request;
  }
}

CASE("rss/v2/parameters-in-the-query", "RSS-V2-4") {
  Qbit qb(c);
  EXPECT_STATUS(qb.post("rss/addFolder?" + mocks::encode_form({{"path", c.name("a b")}})), 200);
  EXPECT_STATUS(qb.post("rss/setRule?ruleName=" + c.name("rule"), {{"ruleDef", R"({"mustContain": "mixed"})"}}), 200);
  EXPECT_IS(qb.item(c.name("a b")), Json::object());
  EXPECT_IS(qb.rule(c.name("rule"))["mustContain"], "mixed");
}

CASE("rss/v2/reads-answer-any-method", "RSS-V2-5") {
  Qbit qb(c);
  const Feed feed = qb.add_feed({"Vexmoor"});
  qb.save_rule(c.name("rule"), {{"enabled", false}, {"affectedFeeds", Strings{feed.url}}}).required();
  for (const char* method : {"PUT", "DELETE", "PATCH"}) {
    EXPECT_HAS(c.api().send({method, "/api/v2/rss/items"}).json().keys(), feed.path);
    EXPECT_HAS(c.api().send({method, "/api/v2/rss/rules"}).json().keys(), c.name("rule"));
    EXPECT_HAS(c.api().send({method, "/api/v2/rss/matchingArticles?ruleName=" + c.name("rule")}).json().keys(),
               feed.path);
  }
}

CASE("rss/v2/folders-are-made", "RSS-V2-6") {
  Qbit qb(c);
  const Feed feed = qb.new_feed();
  EXPECT_STATUS(qb.post("rss/addFolder", {{"path", c.name("a") + "\\b\\c"}}), 200);
  EXPECT_STATUS(qb.post("rss/addFeed", {{"url", feed.url}, {"path", c.name("d") + "\\e\\Feed"}}), 200);
  EXPECT_STATUS(qb.post("rss/moveItem", {{"itemPath", c.name("d") + "\\e"}, {"destPath", c.name("f") + "\\g\\h"}}),
                200);
  EXPECT_IS(qb.item(c.name("a")), Json::parse(R"({"b": {"c": {}}})"));
  EXPECT_IS(qb.item(c.name("d")), Json::object());
  EXPECT_IS(qb.item(c.name("f") + "\\g\\h\\Feed")["url"], feed.url);
}

CASE("rss/v2/whole-rule-document", "RSS-V2-7") {
  Qbit qb(c);
  const Json rule = Json::parse(R"({"priority": 4, "previouslyMatchedEpisodes": ["S01E05"],
    "torrentParams": {"category": "tv", "save_path": "/tv", "tags": ["rss"], "stopped": true}})");
  qb.save_rule(c.name("rule"), rule).required();
  qb.save_rule(c.name("rule"), rule.without("previouslyMatchedEpisodes")).required();
  EXPECT_HAS(qb.rule(c.name("rule")), rule.with("assignedCategory", "tv"));
}

CASE("rss/v2/feed-extras", "RSS-V2-8") {
  Qbit qb(c);
  const Feed feed = qb.new_feed();
  EXPECT_STATUS(qb.post("rss/addFeed", {{"url", qb.new_feed().url}}), 200);
  EXPECT_STATUS(qb.post("rss/addFeed", {{"url", feed.url}, {"path", feed.path}, {"refreshInterval", "900"}}), 200);
  EXPECT_STATUS(qb.post("rss/moveItem", {{"itemPath", feed.path}, {"destPath", feed.path}}), 200);
  EXPECT_IS(qb.get("rss/items", {{"withData", "1"}}).json()[feed.path]["refreshInterval"], 900);
}

CASE("rss/v2/articles", "RSS-V2-9") {
  Qbit qb(c);
  const Json articles =
      qb.articles(qb.add_releases({{.title = "New", .date = 1790000000}, {.title = "Old", .date = 1780000000}}));
  EXPECT_IS(articles.pluck("title"), Strings{"New", "Old"});
  EXPECT_HAS(articles.at(0), {{"id", "New"},
                              {"date", "Mon, 21 Sep 2026 14:13:20 +0000"},
                              {"author", ""},
                              {"category", ""},
                              {"description", ""},
                              {"torrentURL", ""},
                              {"link", ""},
                              {"isRead", false}});
}

CASE("rss/v2/parameter-edges", "RSS-V2-10", "own-server") {
  Qbit qb(c);
  for (const char* route : {"rss/refreshItem", "rss/markAsRead"}) {
    EXPECT_STATUS(qb.post(route, {{"itemPath", ""}}), 400);
  }
  EXPECT_STATUS(qb.post("rss/setRule", {{"ruleName", ""}, {"ruleDef", "{}"}}), 400);
  qb.post("rss/addFolder?path=query", {{"path", "form"}}).required();
  EXPECT_IS(qb.item("").keys(), Strings{"query"});
  EXPECT_STATUS(c.anonymous().form("/api/v2/auth/logout"), 200);
}

CASE("rss/v2/add-answers", "RSS-V2-11", "adds") {
  Qbit qb(c);
  const Part sound{"torrents", qb.tracker.release("Sound").torrent.bytes, "a.torrent"};
  const Part junk{"torrents", "junk", "b.torrent"};
  EXPECT_IS(qb.add_torrents({junk, sound}).body, "Ok.");
  c.until_is("the torrents", [&] { return qb.delivered(); }, Strings{"Sound"});
  EXPECT_IS(qb.add_torrents({sound}).body, "Ok.");
  for (const Part& part : {junk, Part{"urls", "magnet:?xt=junk"}, Part{"urls", qb.tracker.url("/gone.torrent")}}) {
    const Response answer = qb.add_torrents({part});
    EXPECT_STATUS(answer, 400) << part.value;
    EXPECT_IS(answer.body, "Fails.") << part.value;
  }
  EXPECT_STATUS(qb.add_torrents({}), 400);
}

CASE("rss/v2/add-options", "RSS-V2-12", "own-server") {
  Qbit qb(c);
  const std::string category = qb.add_category("tv");
  for (const char* flag : {"paused", "stopped"}) {
    const Release release = qb.tracker.release(flag);
    const std::vector<Part> form{
        {"torrents", release.torrent.bytes, "a.torrent"}, {"category", category}, {flag, "true"}};
    c.api().multipart("/api/v2/torrents/add", form).required();
    c.until("the torrent is paused", [&] { return is_paused(qb.await_delivery(release)); });
    EXPECT_IS(save_path_of(qb.await_delivery(release)), c.folder("tv"));
  }
}

CASE("rss/v2/category-extras", "RSS-V2-13") {
  Qbit qb(c);
  EXPECT_STATUS(qb.post("torrents/editCategory", {{"category", c.name("new")}, {"savePath", c.folder("new")}}), 200);
  EXPECT_IS(qb.get("torrents/categories").json()[c.name("new")]["savePath"], c.folder("new"));
  qb.post("torrents/removeCategories", {{"categories", c.name("new") + "," + qb.add_category("other")}}).required();
  EXPECT_LACKS(qb.get("torrents/categories").json().dump(), c.tag());
}

}  // namespace
}  // namespace conform
