#include "conformance/cases/support/downloader.hpp"

namespace conform {
namespace {

Strings numbers_up_to(int last) {
  Strings numbers;
  for (int number = 1; number <= last; ++number) numbers.push_back(std::to_string(number));
  return numbers;
}

CASE("rss/settings/keeps-200-articles", "RSS-SET-1", "own-server") {
  Native rss(c);
  const Feed feed = rss.add_feed(numbers_up_to(200));
  EXPECT_IS(rss.articles(feed).size(), 200);
  rss.publish(feed, "201");
  rss.refresh(feed);
  const Json titles = rss.articles(feed).pluck("title");
  EXPECT_IS(titles.size(), 200);
  EXPECT_TRUE(titles.includes("201") && !titles.includes("1")) << "the oldest must make room for the newest";
}

CASE("rss/settings/one-article", "RSS-SET-2") {
  c.configure({{"rss.max_articles", 1}});
  Native rss(c);
  for (const Feed& feed : {rss.add_feed({"Older", "Newer"}), rss.add_feed({"Newer"})}) {
    EXPECT_IS(rss.articles(feed).pluck("title"), Strings{"Newer"});
  }
}

CASE("rss/settings/ten-thousand-articles", "RSS-SET-2") {
  c.configure({{"rss.max_articles", 10000}});
  Native rss(c);
  std::vector<Release> releases;
  for (const std::string& title : numbers_up_to(10001)) releases.push_back({.title = title, .date = std::stoi(title)});
  EXPECT_IS(rss.state(rss.add_releases(releases))["articles"], 10000);
}

CASE("rss/settings/max-articles-is-clamped", "RSS-SET-3") {
  for (const auto& [asked, given] : {std::pair{0, 1}, {10001, 10000}}) {
    c.configure({{"rss.max_articles", asked}});
    c.server().restart();
    EXPECT_IS(c.api().get("/api/rss").json()["max_articles"], given);
  }
}

CASE("rss/settings/refresh-minutes", "RSS-SET-4") {
  Native rss(c);
  std::vector<Feed> feeds;
  for (const int minutes : {6, 5, 4}) {
    c.configure({{"rss.refresh_minutes", minutes}});
    c.server().restart();
    feeds.push_back(rss.add_feed());
  }
  EXPECT_IS(rss.state(feeds[0])["refresh_secs"], 360);
  EXPECT_IS(rss.state(feeds[1])["refresh_secs"], 300);
  EXPECT_IS(rss.state(feeds[2])["refresh_secs"], 300);
}

// Nothing can serve as a marker while all is switched off, so the proof is what the next start finds still to do.
CASE("rss/settings/disabled", "RSS-SET-5", "setting:rss.enabled") {
  Native rss(c);
  const Release stored = rss.tracker.release("Vexmoor.S01E01");
  const Feed feed = rss.add_releases({stored});
  c.configure({{"rss.enabled", false}});
  c.server().restart();
  const Feed unfetched = rss.new_feed();
  c.api().post("/api/rss/feeds", {{"url", unfetched.url}}).required();
  for (int turn = 0; turn < 10; ++turn) rss.watch(feed, {{"priority", turn}});
  EXPECT_IS(c.api().get("/api/rss").json()["enabled"], false);
  c.server().stop();
  EXPECT_IS(rss.tracker.count(unfetched.route), 0);
  EXPECT_IS(rss.tracker.count(stored.path), 0);
  c.configure({{"rss.enabled", true}});
  c.server().start();
  rss.expect_delivered(feed, {stored.title});
  c.until("the new feed is fetched", [&] { return rss.tracker.count(unfetched.route) == 1; });
}

CASE("rss/settings/disabled-still-obeys-by-hand", "RSS-SET-6", "setting:rss.enabled") {
  Native rss(c);
  const Release stored = rss.tracker.release("Vexmoor.S01E01");
  const Feed feed = rss.add_releases({stored});
  c.configure({{"rss.enabled", false}});
  c.server().restart();
  c.api().post(feed.api("/refresh"));
  rss.download(feed, stored.guid);
  c.answer(rss.tracker.count(feed.route) > 1 && rss.tracker.count(stored.path) > 0);
}

CASE("rss/settings/qbittorrent-preferences-are-ignored", "RSS-SET-7", "own-server") {
  Native rss(c);
  Qbit qb(c);
  const Json off = {
      {"rss_processing_enabled", false}, {"rss_auto_downloading_enabled", false}, {"rss_max_articles_per_feed", 1}};
  EXPECT_STATUS(qb.post("app/setPreferences", {{"json", off.dump()}}), 200);
  EXPECT_LACKS(qb.get("app/preferences").json().dump(), "\"rss_");
  const Feed feed = rss.add_feed({"Vexmoor.S01E01", "Vexmoor.S01E02"});
  rss.watch(feed);
  rss.expect_delivered(feed, {"Vexmoor.S01E01", "Vexmoor.S01E02"});
}

}  // namespace
}  // namespace conform
