#include "conformance/cases/support/downloader.hpp"

namespace conform {
namespace {

Response post_feed(Case& c, const Json& body) { return c.api().post("/api/rss/feeds", body); }

CASE("rss/feeds/add", "RSS-FEED-1") {
  Native rss(c);
  Feed feed = rss.new_feed();
  const Json sent = {{"url", feed.url}, {"path", feed.path}, {"refresh_secs", 900}};
  const Response added = post_feed(c, sent);
  EXPECT_STATUS(added, 201);
  EXPECT_HAS(added.json(), sent);
  feed.id = added.json()["id"].integer();
  EXPECT_HAS(rss.state(feed), sent);
  EXPECT_NE(rss.add_feed().id, feed.id);
}

CASE("rss/feeds/shape", "RSS-FEED-2") {
  Native rss(c);
  Feed feed = rss.new_feed("", {"One", "Two"});
  feed.path = c.name("folder") + "\\Tracker";
  const Json state = rss.state(rss.add(feed));
  EXPECT_HAS(state, {{"name", "Tracker"},
                     {"title", "Mock tracker"},
                     {"articles", 2},
                     {"unread", 2},
                     {"last_error", ""},
                     {"loading", false},
                     {"blocked", nullptr}});
  EXPECT_SHAPE(state, {{"url_masked", "string"},
                       {"engine", "string"},
                       {"via", "string"},
                       {"last_refresh", "number"},
                       {"next_refresh", "number"}});
  EXPECT_FALSE(mocks::regex_find(state["uid"].str(), R"(^\{[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\}$)").empty())
      << "uid is " << state["uid"];
}

CASE("rss/feeds/http-and-https-only", "RSS-FEED-3") {
  Native rss(c);
  const Feed feed = rss.add_feed();
  const std::string rest = feed.url.substr(std::string("http://").size());
  for (const std::string& url : Strings{"ftp://" + rest, "httpx://" + rest, rest, "file:///" + c.name("feed.xml"), "",
                                        "magnet:?dn=" + c.tag()}) {
    EXPECT_STATUS(post_feed(c, {{"url", url}, {"path", c.name("refused")}}), 400) << url;
    EXPECT_STATUS(c.api().patch(feed.api(), {{"url", url.empty() ? "nowhere" : url}}), 400) << url;
  }
  EXPECT_STATUS(post_feed(c, {{"url", "https://" + rest}, {"path", c.name("secure")}}), 201);
}

CASE("rss/feeds/one-feed-for-a-url", "RSS-FEED-4") {
  Native rss(c);
  const Feed feed = rss.add_feed();
  const Feed other = rss.add_feed();
  EXPECT_STATUS(post_feed(c, {{"url", feed.url}, {"path", c.name("again")}}), 409);
  EXPECT_STATUS(c.api().patch(other.api(), {{"url", feed.url}}), 409);
  EXPECT_STATUS(c.api().patch(other.api(), {{"url", other.url}}), 200);
  EXPECT_IS(rss.state(other)["url"], other.url);
}

CASE("rss/feeds/folders-are-made", "RSS-FEED-5") {
  Native rss(c);
  const Feed feed = rss.add_feed();
  post_feed(c, {{"url", rss.new_feed().url}, {"path", c.name("a") + "\\b\\Added"}}).required();
  c.api().patch(feed.api(), {{"path", c.name("x") + "\\y\\Moved"}}).required();
  const Json folders = c.api().get("/api/rss").json()["folders"];
  for (const char* folder : {"a", "a\\b", "x", "x\\y"}) EXPECT_HAS(folders, c.name(folder));
}

CASE("rss/feeds/named-after-the-host", "RSS-FEED-6") {
  Native rss(c);
  const std::string first = post_feed(c, {{"url", rss.new_feed().url}}).json()["path"].str();
  EXPECT_HAS((Strings{rss.tracker.host(), rss.tracker.host() + ":" + std::to_string(rss.tracker.port())}), first);
  EXPECT_IS(post_feed(c, {{"url", rss.new_feed().url}, {"path", ""}}).json()["path"], first + " (2)");
  const Feed third = rss.new_feed();
  const Feed added{.route = third.route, .id = post_feed(c, {{"url", third.url}}).json()["id"].integer()};
  rss.await_fetch(added, 1);
  EXPECT_IS(rss.state(added)["path"], first + " (3)");
}

CASE("rss/feeds/path-is-taken", "RSS-FEED-7") {
  Native rss(c);
  const Feed feed = rss.add_feed();
  const Feed moving = rss.add_feed();
  c.api().post("/api/rss/folders", {{"path", c.name("folder")}}).required();
  for (const std::string& path : {feed.path, c.name("folder"), feed.path + "\\inside", feed.path + "\\deep\\inside"}) {
    EXPECT_STATUS(post_feed(c, {{"url", rss.new_feed().url}, {"path", path}}), 409) << path;
    EXPECT_STATUS(c.api().patch(moving.api(), {{"path", path}}), 409) << path;
  }
  EXPECT_STATUS(post_feed(c, {{"url", rss.new_feed().url}, {"path", feed.path + " too"}}), 201);
}

CASE("rss/feeds/path-spelling", "RSS-FEED-8") {
  Native rss(c);
  const Json added = post_feed(c, {{"url", rss.new_feed().url}, {"name", " " + c.name("tv") + " \\ Tracker "}}).json();
  EXPECT_IS(added["path"], c.name("tv") + "\\Tracker");
  EXPECT_IS(c.api().patch(Feed{.id = added["id"].integer()}.api(), {{"name", c.name("b")}}).json()["path"],
            c.name("b"));
  for (const char* path : {"tv\\\\Tracker", "tv\\ \\Tracker"}) {
    EXPECT_STATUS(post_feed(c, {{"url", rss.new_feed().url}, {"path", c.name(path)}}), 400) << path;
  }
}

CASE("rss/feeds/change-one-field", "RSS-FEED-9") {
  Native rss(c);
  const Feed feed = rss.add_feed({"Kept"});
  Json expected = {{"id", feed.id}, {"path", feed.path}, {"url", feed.url}};
  for (const Json& change :
       {Json{{"refresh_secs", 7200}}, Json{{"path", c.name("moved")}}, Json{{"url", feed.url + "&x"}}}) {
    expected = expected.merged(change);
    EXPECT_HAS(c.api().patch(feed.api(), change).json(), expected);
    EXPECT_HAS(rss.state(feed), expected);
  }
  EXPECT_IS(rss.articles(feed).pluck("title"), Strings{"Kept"});
}

CASE("rss/feeds/rules-follow-the-url", "RSS-FEED-10") {
  Native rss(c);
  const Feed feed = rss.add_feed();
  const std::string longer = feed.url + "&more";
  rss.save_rule(c.name("rule"), {{"enabled", false}, {"affectedFeeds", Strings{feed.url, longer}}}).required();
  const Feed moved = rss.new_feed("moved");
  c.api().patch(feed.api(), {{"url", moved.url}}).required();
  EXPECT_IS(rss.rule(c.name("rule"))["affectedFeeds"].sorted(), Strings{longer, moved.url});
}

CASE("rss/feeds/new-url-is-fetched", "RSS-FEED-10") {
  Native rss(c);
  const Feed feed = rss.add_feed();
  c.api().patch(feed.api(), {{"url", rss.new_feed("", {"At the new address"}).url}}).required();
  rss.add_feed();  // which brings a turn about
  c.until_is("the articles", [&] { return rss.articles(feed).pluck("title"); }, Strings{"At the new address"});
}

CASE("rss/feeds/delete", "RSS-FEED-11") {
  Native rss(c);
  const Feed other = rss.add_feed({"Elsewhere"});
  const Feed feed = rss.add_feed({"Old"});
  EXPECT_STATUS(c.api().del(feed.api()), 200);
  EXPECT_FALSE(rss.state(feed).exists());
  rss.tracker.list(feed.route, {rss.tracker.release("New")});
  EXPECT_IS(rss.articles(rss.add(feed)).pluck("title"), Strings{"New"});
  EXPECT_IS(rss.articles(other).pluck("title"), Strings{"Elsewhere"});
}

CASE("rss/feeds/folders", "RSS-FEED-12") {
  Native rss(c);
  const Feed feed = rss.add_feed();
  const Response made = c.api().post("/api/rss/folders", {{"path", c.name("a") + "\\b"}});
  EXPECT_STATUS(made, 201);
  for (const char* folder : {"a", "a\\b"}) EXPECT_HAS(made.json()["folders"], c.name(folder));
  EXPECT_STATUS(c.api().post("/api/rss/folders", {{"path", " "}}), 400);
  EXPECT_STATUS(c.api().post("/api/rss/folders", {{"path", c.name("a")}}), 409);
  EXPECT_STATUS(c.api().post("/api/rss/folders", {{"path", feed.path}}), 409);
  EXPECT_IS(c.api().del(feed.api()).json(), {{"removed", feed.path}});
}

}  // namespace
}  // namespace conform
