#include "conformance/cases/support/downloader.hpp"

namespace conform {
namespace {

CASE("qbittorrent/taking/match-is-added", "QB-TAKE-1", "adds") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  qb.watch(feed, {{"mustContain", "vexmoor 1080p"}});
  const Release wanted = qb.publish(feed, "Vexmoor.S01E01.1080p");
  const Release unwanted = qb.publish(feed, "Vexmoor.S01E01.720p");
  qb.expect_delivered(feed, {wanted.title});
  c.until("the article is marked read", [&] { return qb.is_read(feed, wanted.title); });
  EXPECT_FALSE(qb.is_read(feed, unwanted.title));
  EXPECT_IS(qb.tracker.count(unwanted.path), 0);
}

CASE("qbittorrent/taking/magnet", "QB-TAKE-2", "adds") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  qb.watch(feed);
  const Release magnet = qb.tracker.publish(feed.route, qb.tracker.release("Vexmoor.S01E01").as_magnet());
  qb.expect_delivered(feed, {magnet.title});
  c.until("the article is marked read", [&] { return qb.is_read(feed, magnet.title); });
}

CASE("qbittorrent/taking/disabled-rule", "QB-TAKE-3", "adds") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  qb.watch(feed, {{"enabled", false}});
  qb.publish(feed, "Vexmoor.S01E01");
  qb.expect_delivered(feed, {});
}

CASE("qbittorrent/taking/removed-rule", "QB-TAKE-3", "adds") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  qb.post("rss/removeRule", {{"ruleName", qb.watch(feed)}}).required();
  qb.publish(feed, "Vexmoor.S01E01");
  qb.expect_delivered(feed, {});
}

CASE("qbittorrent/taking/named-feeds-only", "QB-TAKE-4", "adds") {
  Qbit qb(c);
  const Feed named = qb.add_feed();
  const Feed other = qb.add_feed();
  qb.watch(named);
  qb.publish(named, "Vexmoor.S01E01");
  qb.publish(other, "Vexmoor.S01E02");
  qb.settle(other);
  qb.expect_delivered(named, {"Vexmoor.S01E01"});
}

CASE("qbittorrent/taking/after-the-feed-moves", "QB-TAKE-4", "adds") {
  Qbit qb(c);
  Feed feed = qb.add_feed();
  qb.watch(feed);
  qb.post("rss/moveItem", {{"itemPath", feed.path}, {"destPath", c.name("moved")}}).required();
  feed.path = c.name("moved");
  qb.publish(feed, "Vexmoor.S01E01");
  qb.expect_delivered(feed, {"Vexmoor.S01E01"});
}

CASE("qbittorrent/taking/saving-offers-stored-articles", "QB-TAKE-5", "adds") {
  Qbit qb(c);
  const Release stored = qb.tracker.release("Vexmoor.S01E01");
  const Feed feed = qb.add_releases({stored});
  const int fetches = qb.tracker.count(feed.route);
  qb.watch(feed);
  qb.await_delivery(stored);
  EXPECT_IS(qb.tracker.count(feed.route), fetches);
}

CASE("qbittorrent/taking/enabling-offers-stored-articles", "QB-TAKE-5", "adds") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  qb.watch(feed, {{"enabled", false}});
  const Release stored = qb.publish(feed, "Vexmoor.S01E01");
  qb.expect_delivered(feed, {});
  qb.watch(feed, {{"enabled", true}});
  qb.await_delivery(stored);
}

CASE("qbittorrent/taking/read-articles-are-left", "QB-TAKE-6", "adds") {
  Qbit qb(c);
  const Feed feed = qb.add_feed({"Vexmoor.S01E01", "Vexmoor.S01E02"});
  qb.post("rss/markAsRead", {{"itemPath", feed.path}, {"articleId", qb.tracker.releases()[0].guid}}).required();
  qb.watch(feed);
  qb.expect_delivered(feed, {"Vexmoor.S01E02"});
}

CASE("qbittorrent/taking/once-over-many-fetches", "QB-TAKE-7", "adds") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  qb.watch(feed);
  const Release release = qb.publish(feed, "Vexmoor.S01E01");
  qb.expect_delivered(feed, {release.title});
  qb.watch(feed, {{"mustContain", "vexmoor s01"}});
  qb.settle(feed);
  EXPECT_IS(qb.tracker.count(release.path), 1);
}

CASE("qbittorrent/taking/once-by-many-rules", "QB-TAKE-7", "adds") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  for (const char* word : {"a", "b", "c"}) qb.watch(feed, {}, word);
  const Release release = qb.publish(feed, "Vexmoor.S01E01");
  qb.expect_delivered(feed, {release.title});
  EXPECT_IS(qb.tracker.count(release.path), 1);
}

CASE("qbittorrent/taking/once-across-a-restart", "QB-TAKE-7", "own-server") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  qb.watch(feed);
  const Release before = qb.publish(feed, "Vexmoor.S01E01");
  qb.expect_delivered(feed, {before.title});
  c.until("the article is marked read", [&] { return qb.is_read(feed, before.title); });
  qb.restart();
  qb.publish(feed, "Vexmoor.S01E02");
  qb.expect_delivered(feed, {before.title, "Vexmoor.S01E02"});
  EXPECT_IS(qb.tracker.count(before.path), 1);
}

CASE("qbittorrent/taking/category-and-save-path", "QB-TAKE-8", "adds") {
  Qbit qb(c);
  const Release release = qb.tracker.release("Vexmoor.S01E01");
  const std::string category = qb.add_category("tv");
  qb.watch(qb.add_releases({release}), {{"assignedCategory", category}, {"savePath", c.folder("own")}});
  const Delivery delivery = qb.await_delivery(release);
  EXPECT_IS(details_of(delivery)["category"], category);
  EXPECT_IS(save_path_of(delivery), c.folder("own"));
}

CASE("qbittorrent/taking/add-paused", "QB-TAKE-8", "own-server") {
  Qbit qb(c);
  const Release running = qb.tracker.release("Quillhaven.S01E01");
  const Release paused = qb.tracker.release("Vexmoor.S01E01");
  const Feed feed = qb.add_releases({running, paused});
  qb.watch(feed, {{"mustContain", "quillhaven"}, {"addPaused", false}}, "running");
  qb.watch(feed, {{"addPaused", true}}, "paused");
  c.until("the torrent is paused", [&] { return is_paused(qb.await_delivery(paused)); });
  c.until("the other torrent is not paused", [&] { return !is_paused(qb.await_delivery(running)); });
}

CASE("qbittorrent/taking/ignore-days-counts-from-a-take", "QB-TAKE-9", "adds") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  const std::string rule = qb.watch(feed, {{"ignoreDays", 2}});
  const Release first = qb.publish(feed, "Vexmoor.S01E01");
  qb.expect_delivered(feed, {first.title});
  c.until("lastMatch is set", [&] { return qb.rule(rule)["lastMatch"] != ""; });
  expect_time_since(first.date, unix_time_of(qb.rule(rule)["lastMatch"]));
  qb.publish(feed, "Vexmoor.S01E02");
  qb.expect_delivered(feed, {first.title});
}

CASE("qbittorrent/taking/link-with-query-and-redirect", "QB-TAKE-10", "adds") {
  Qbit qb(c);
  Release release = qb.tracker.release("Vexmoor.S01E01");
  qb.tracker.serve("/get.php", mocks::redirect(release.url));
  release.url = qb.tracker.url("/get.php?id=7&sign=a%2Bb%3D&name=two%20words");
  qb.watch(qb.add_releases({release}));
  qb.await_delivery(release);
  EXPECT_IS(qb.tracker.url(qb.tracker.requests("/get.php").at(0).target), release.url);
}

CASE("qbittorrent/taking/bad-links-block-nothing", "QB-TAKE-11", "adds") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  qb.watch(feed);
  for (const std::string fault : {"status=404", "reset", "cut=20"}) {
    qb.tracker.spoil(qb.publish(feed, "Vexmoor " + fault).path, fault);
  }
  qb.tracker.serve(qb.publish(feed, "Vexmoor page").path, mocks::typed("text/html", "<html>Sign in</html>"));
  qb.publish(feed, "Vexmoor sound");
  qb.expect_delivered(feed, {"Vexmoor sound"});
}

CASE("qbittorrent/smart-filter/one-copy-of-an-episode", "QB-SMART-1", "adds") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  const std::string rule = qb.watch(feed, {{"smartFilter", true}});
  qb.publish(feed, "Vexmoor.S01E05.720p");
  qb.expect_delivered(feed, {"Vexmoor.S01E05.720p"});
  c.until_is("recorded episodes", [&] { return qb.rule(rule)["previouslyMatchedEpisodes"].size(); }, 1);
  for (const char* title : {"Vexmoor.S01E05.1080p", "Vexmoor 1x05", "Vexmoor.S01E06", "Vexmoor.S02E05"}) {
    qb.publish(feed, title);
  }
  qb.expect_delivered(feed, {"Vexmoor.S01E05.720p", "Vexmoor.S01E06", "Vexmoor.S02E05"});
}

CASE("qbittorrent/smart-filter/two-copies-in-one-fetch", "QB-SMART-1", "adds") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  qb.watch(feed, {{"smartFilter", true}}, "smart");
  qb.watch(feed, {{"smartFilter", false}, {"mustContain", "quillhaven"}}, "plain");
  for (const char* title : {"Vexmoor.S01E05.a", "Vexmoor.S01E05.b", "Quillhaven.S01E05.a", "Quillhaven.S01E05.b"}) {
    qb.publish(feed, title);
  }
  qb.expect_delivered(feed, {"Vexmoor.S01E05.a", "Quillhaven.S01E05.a", "Quillhaven.S01E05.b"});
}

CASE("qbittorrent/smart-filter/daily-show", "QB-SMART-2", "adds") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  qb.watch(feed, {{"smartFilter", true}});
  for (const char* title : {"Vexmoor.2026.09.21.720p", "Vexmoor.2026.09.21.1080p", "Vexmoor.2026.09.22.720p"}) {
    qb.publish(feed, title);
  }
  qb.expect_delivered(feed, {"Vexmoor.2026.09.21.720p", "Vexmoor.2026.09.22.720p"});
}

CASE("qbittorrent/smart-filter/repack-and-proper", "QB-SMART-3", "adds") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  qb.watch(feed, {{"smartFilter", true}});
  qb.publish(feed, "Vexmoor.S01E05");
  qb.settle(feed);
  for (const char* title : {"Vexmoor.S01E05.REPACK", "Vexmoor.S01E05.Again", "Vexmoor.S01E05.proper"}) {
    qb.publish(feed, title);
  }
  qb.expect_delivered(feed, {"Vexmoor.S01E05", "Vexmoor.S01E05.REPACK", "Vexmoor.S01E05.proper"});
}

CASE("qbittorrent/smart-filter/one-503-loses-no-episode", "QB-SMART-4", "adds") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  qb.watch(feed, {{"smartFilter", true}});
  const Release release = qb.publish(feed, "Vexmoor.S01E05");
  qb.tracker.spoil(release.path, "status=503", 1);
  qb.settle(feed);
  qb.save_rule(c.name("rule"), qb.rule(c.name("rule")).with("mustNotContain", "cam")).required();
  qb.expect_delivered(feed, {release.title});
}

}  // namespace
}  // namespace conform
