#include "conformance/cases/support/downloader.hpp"

namespace conform {
namespace {

Feed add_feed_in(Qbit& qb, const std::string& folder, const std::string& name, const Strings& titles = {}) {
  Feed feed = qb.new_feed("", titles);
  feed.path = folder + "\\" + name;
  return qb.add(feed);
}

CASE("qbittorrent/items/folders-nest", "QB-ITEM-1") {
  Qbit qb(c);
  const std::string top = c.name("top");
  for (const std::string& path : {top, top + "\\TV", top + "\\TV\\Daily", top + "\\Films"}) {
    EXPECT_STATUS(qb.post("rss/addFolder", {{"path", path}}), 200);
  }
  EXPECT_IS(qb.item(top, false), Json::parse(R"({"TV": {"Daily": {}}, "Films": {}})"));
}

CASE("qbittorrent/items/add-feed", "QB-ITEM-2") {
  Qbit qb(c);
  const Feed at_top = qb.add_feed();
  const Feed inside = add_feed_in(qb, qb.add_folder(c.name("folder")), "Tracker");
  for (const Feed& feed : {at_top, inside}) {
    EXPECT_IS(qb.item(feed.path, false)["url"], feed.url);
    EXPECT_SHAPE(qb.item(feed.path, false), {{"uid", "string"}});
  }
  EXPECT_NE(qb.item(at_top.path)["uid"], qb.item(inside.path)["uid"]);
}

CASE("qbittorrent/items/feed-without-a-name", "QB-ITEM-3") {
  Qbit qb(c);
  const Feed feed = qb.new_feed();
  EXPECT_STATUS(qb.post("rss/addFeed", {{"url", feed.url}, {"path", ""}}), 200);
  const Json top = qb.item("", false);
  Strings names;
  for (const std::string& name : top.keys()) {
    if (top[name]["url"] == feed.url) names.push_back(name);
  }
  EXPECT_IS(names.size(), 1);
  EXPECT_LACKS(names, "");
}

CASE("qbittorrent/items/one-feed-for-a-url", "QB-ITEM-4") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  const Response again = qb.post("rss/addFeed", {{"url", feed.url}, {"path", c.name("again")}});
  EXPECT_STATUS(again, 409);
  EXPECT_FALSE(again.body.empty() || again.body.starts_with("{")) << "the reason is " << again.body;
  EXPECT_FALSE(qb.item(c.name("again")).exists());
  EXPECT_STATUS(qb.post("rss/addFeed", {{"url", feed.url + "&cat=5"}, {"path", c.name("again")}}), 200);
}

CASE("qbittorrent/items/path-is-taken", "QB-ITEM-5") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  const std::string folder = qb.add_folder(c.name("folder"));
  for (const std::string& path : {feed.path, folder, feed.path + "\\inside"}) {
    EXPECT_STATUS(qb.post("rss/addFolder", {{"path", path}}), 409) << path;
    EXPECT_STATUS(qb.post("rss/addFeed", {{"url", qb.new_feed().url}, {"path", path}}), 409) << path;
  }
  EXPECT_IS(qb.item(feed.path)["url"], feed.url);
  EXPECT_IS(qb.item(folder), Json::object());
}

CASE("qbittorrent/items/remove-feed", "QB-ITEM-6") {
  Qbit qb(c);
  const Feed feed = qb.add_feed({"Vexmoor.S01E01"});
  const Feed neighbour = qb.add_feed({"Quillhaven.S01E01"});
  EXPECT_STATUS(qb.post("rss/removeItem", {{"path", feed.path}}), 200);
  EXPECT_FALSE(qb.item(feed.path).exists());
  EXPECT_STATUS(qb.post("rss/removeItem", {{"path", feed.path}}), 409);
  EXPECT_IS(qb.titles(neighbour), Strings{"Quillhaven.S01E01"});
  qb.tracker.list(feed.route, {qb.tracker.release("Vexmoor.S01E02")});
  EXPECT_IS(qb.titles(qb.add(feed)), Strings{"Vexmoor.S01E02"});
}

CASE("qbittorrent/items/remove-folder", "QB-ITEM-6") {
  Qbit qb(c);
  const std::string folder = qb.add_folder(c.name("t_"));
  const Feed inside = add_feed_in(qb, qb.add_folder(folder + "\\deep"), "Tracker");
  // Names that a prefix test or an SQL pattern would take for the folder's.
  const Feed longer = add_feed_in(qb, qb.add_folder(c.name("t_2")), "Tracker");
  const Feed alike = add_feed_in(qb, qb.add_folder(c.name("tv")), "Tracker");
  EXPECT_STATUS(qb.post("rss/removeItem", {{"path", folder}}), 200);
  EXPECT_FALSE(qb.item(folder).exists());
  for (const Feed& feed : {longer, alike}) EXPECT_IS(qb.item(feed.path)["url"], feed.url);
  EXPECT_STATUS(qb.post("rss/addFeed", {{"url", inside.url}, {"path", c.name("back")}}), 200);
}

CASE("qbittorrent/items/move-feed", "QB-ITEM-7") {
  Qbit qb(c);
  Feed feed = qb.add_feed({"Vexmoor.S01E01"});
  qb.post("rss/markAsRead", {{"itemPath", feed.path}}).required();
  const Json uid = qb.item(feed.path)["uid"];
  for (const std::string& path : {c.name("renamed"), qb.add_folder(c.name("folder")) + "\\moved"}) {
    EXPECT_STATUS(qb.post("rss/moveItem", {{"itemPath", feed.path}, {"destPath", path}}), 200);
    EXPECT_FALSE(qb.item(feed.path).exists());
    feed.path = path;
    EXPECT_HAS(qb.item(path), {{"uid", uid}, {"url", feed.url}});
    EXPECT_TRUE(qb.is_read(feed, "Vexmoor.S01E01"));
  }
}

CASE("qbittorrent/items/move-folder", "QB-ITEM-8") {
  Qbit qb(c);
  const std::string folder = qb.add_folder(c.name("old"));
  const Feed feed = add_feed_in(qb, qb.add_folder(folder + "\\deep"), "Tracker");
  EXPECT_STATUS(qb.post("rss/moveItem", {{"itemPath", folder}, {"destPath", c.name("new")}}), 200);
  EXPECT_FALSE(qb.item(folder).exists());
  EXPECT_IS(qb.item(c.name("new") + "\\deep\\Tracker")["url"], feed.url);
}

CASE("qbittorrent/items/children-answer-to-new-paths", "QB-ITEM-8") {
  Qbit qb(c);
  add_feed_in(qb, qb.add_folder(c.name("old")), "Tracker");
  qb.post("rss/moveItem", {{"itemPath", c.name("old")}, {"destPath", c.name("new")}}).required();
  EXPECT_STATUS(qb.post("rss/removeItem", {{"path", c.name("new") + "\\Tracker"}}), 200);
  EXPECT_IS(qb.item(c.name("new"), false), Json::object());
}

CASE("qbittorrent/items/refused-moves", "QB-ITEM-9") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  const Feed other = qb.add_feed();
  const std::string folder = qb.add_folder(c.name("folder"));
  for (const auto& [from, to] : Fields{{c.name("unknown"), c.name("free")},
                                       {feed.path, other.path},
                                       {feed.path, folder},
                                       {feed.path, other.path + "\\inside"},
                                       {folder, folder + "\\inside"}}) {
    EXPECT_STATUS(qb.post("rss/moveItem", {{"itemPath", from}, {"destPath", to}}), 409) << from << " to " << to;
  }
  for (const Feed& unmoved : {feed, other}) EXPECT_IS(qb.item(unmoved.path)["url"], unmoved.url);
  EXPECT_IS(qb.item(folder), Json::object());
}

CASE("qbittorrent/items/survive-a-restart", "QB-ITEM-10", "own-server") {
  Qbit qb(c);
  qb.add_folder(c.name("empty"));
  const Feed feed = add_feed_in(qb, qb.add_folder(c.name("folder")), "Tracker", {"Seen", "Unseen"});
  qb.post("rss/markAsRead", {{"itemPath", feed.path}, {"articleId", qb.tracker.releases()[0].guid}}).required();
  const Json before = qb.item("", false);
  qb.tracker.spoil(feed.route, "status=503");
  qb.restart();
  EXPECT_IS(qb.item("", false), before);
  c.until_is("the articles", [&] { return qb.titles(feed); }, Strings{"Seen", "Unseen"});
  EXPECT_TRUE(qb.is_read(feed, "Seen"));
  EXPECT_FALSE(qb.is_read(feed, "Unseen"));
}

CASE("qbittorrent/items/any-name-survives-a-restart", "QB-ITEM-10", "own-server") {
  Qbit qb(c);
  const std::string folder = qb.add_folder(c.name("folder"));
  for (const char* name : {"url", "uid", "articles"}) qb.add_folder(folder + "\\" + name);
  const Feed feed = add_feed_in(qb, folder, "Tracker");
  qb.restart();
  EXPECT_IS(qb.item(feed.path, false)["url"], feed.url);
}

CASE("qbittorrent/items/with-data", "QB-ITEM-11") {
  Qbit qb(c);
  const Feed feed = qb.add_feed({"Vexmoor.S01E01"});
  EXPECT_HAS(qb.item(feed.path), {{"url", feed.url}, {"isLoading", false}, {"hasError", false}});
  EXPECT_SHAPE(qb.item(feed.path), {{"title", "string"}, {"lastBuildDate", "string"}, {"articles", "array"}});
  EXPECT_LACKS(qb.item(feed.path, false).keys(), "articles");
  EXPECT_LACKS(qb.get("rss/items", {{"withData", "false"}}).json()[feed.path].keys(), "articles");
}

CASE("qbittorrent/items/mark-one-article", "QB-ITEM-12") {
  Qbit qb(c);
  const Feed feed = qb.add_feed({"Seen", "Unseen"});
  EXPECT_FALSE(qb.is_read(feed, "Seen"));
  EXPECT_STATUS(qb.post("rss/markAsRead", {{"itemPath", feed.path}, {"articleId", qb.tracker.releases()[0].guid}}),
                200);
  EXPECT_TRUE(qb.is_read(feed, "Seen"));
  EXPECT_FALSE(qb.is_read(feed, "Unseen"));
}

CASE("qbittorrent/items/mark-a-feed", "QB-ITEM-13") {
  Qbit qb(c);
  const Feed feed = qb.add_feed({"First", "Second"});
  const Feed other = qb.add_feed({"Elsewhere"});
  EXPECT_STATUS(qb.post("rss/markAsRead", {{"itemPath", feed.path}}), 200);
  EXPECT_IS(qb.articles(feed).pluck("isRead"), {true, true});
  EXPECT_FALSE(qb.is_read(other, "Elsewhere"));
}

CASE("qbittorrent/items/mark-a-folder", "QB-ITEM-14") {
  Qbit qb(c);
  const std::string folder = qb.add_folder(c.name("folder"));
  const Feed near = add_feed_in(qb, folder, "Near", {"Near"});
  const Feed deep = add_feed_in(qb, qb.add_folder(folder + "\\deep"), "Deep", {"Deep"});
  const Feed outside = qb.add_feed({"Outside"});
  EXPECT_STATUS(qb.post("rss/markAsRead", {{"itemPath", folder}}), 200);
  EXPECT_TRUE(qb.is_read(near, "Near"));
  EXPECT_TRUE(qb.is_read(deep, "Deep"));
  EXPECT_FALSE(qb.is_read(outside, "Outside"));
}

CASE("qbittorrent/items/set-feed-url", "QB-ITEM-15", "set-feed-url") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  const Feed other = qb.add_feed();
  qb.save_rule(c.name("rule"), {{"enabled", false}, {"affectedFeeds", Strings{feed.url, other.url}}}).required();
  Feed moved = qb.new_feed("", {"At the new address"});
  moved.path = feed.path;
  EXPECT_STATUS(qb.post("rss/setFeedURL", {{"path", feed.path}, {"url", moved.url}}), 200);
  EXPECT_IS(qb.item(feed.path)["url"], moved.url);
  EXPECT_IS(qb.rule(c.name("rule"))["affectedFeeds"].sorted(), Json(Strings{moved.url, other.url}).sorted());
  qb.refresh(moved);
  EXPECT_IS(qb.titles(moved), Strings{"At the new address"});
}

CASE("qbittorrent/items/refused-feed-url", "QB-ITEM-16", "set-feed-url") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  const Feed other = qb.add_feed();
  EXPECT_STATUS(qb.post("rss/setFeedURL", {{"path", c.name("unknown")}, {"url", qb.new_feed().url}}), 409);
  EXPECT_STATUS(qb.post("rss/setFeedURL", {{"path", feed.path}, {"url", other.url}}), 409);
  EXPECT_IS(qb.item(feed.path)["url"], feed.url);
}

CASE("qbittorrent/items/set-refresh-interval", "QB-ITEM-17", "feed-interval") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  const std::string route = "rss/setFeedRefreshInterval";
  EXPECT_STATUS(qb.post(route, {{"path", feed.path}, {"refreshInterval", "7200"}}), 200, 204);
  EXPECT_STATUS(qb.post(route, {{"path", feed.path}, {"refreshInterval", "often"}}), 400);
  EXPECT_STATUS(qb.post(route, {{"path", c.name("unknown")}, {"refreshInterval", "7200"}}), 409);
  EXPECT_IS(qb.item(feed.path)["refreshInterval"], 7200);
}

}  // namespace
}  // namespace conform
