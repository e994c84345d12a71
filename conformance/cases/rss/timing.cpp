#include <numeric>

#include "conformance/cases/support/downloader.hpp"

namespace conform {
namespace {

// A feed on a host of its own, so that a server's courtesy towards one host does not come into it.
struct LoneFeed {
  mocks::Tracker& host;
  std::string url;
};

LoneFeed lone_feed(Case& c) {
  auto& host = c.mock<mocks::Tracker>(c.tag());
  host.list("/" + c.tag(), {});
  return {host, host.url("/" + c.tag())};
}

CASE("rss/timing/default-interval", "RSS-TIME-1", "own-server") {
  Native rss(c);
  EXPECT_IS(rss.state(rss.add_feed())["refresh_secs"], 1800);
}

CASE("rss/timing/shortest-interval", "RSS-TIME-1") {
  Native rss(c);
  const Feed feed = rss.add_feed();
  for (const auto& [asked, given] : {std::pair{301, 301}, {300, 300}, {299, 300}, {1, 300}}) {
    const Json added = c.api().post("/api/rss/feeds", {{"url", rss.new_feed().url}, {"refresh_secs", asked}}).json();
    EXPECT_IS(added["refresh_secs"], given);
    EXPECT_IS(c.api().patch(feed.api(), {{"refresh_secs", asked}}).json()["refresh_secs"], given);
  }
}

CASE("rss/timing/fetched-on-its-interval", "RSS-TIME-2", "clock") {
  constexpr int rate = 200;
  Native rss(c);
  const Feed often = rss.add_feed();
  const Feed seldom = rss.add_feed();
  c.api().patch(often.api(), {{"refresh_secs", 300}}).required();
  c.api().patch(seldom.api(), {{"refresh_secs", 86400}}).required();
  c.server().set_clock(0s, rate);
  const auto restarted = std::chrono::steady_clock::now();
  c.server().restart();
  c.until("two more fetches", [&] { return rss.tracker.count(often.route) >= 3; });
  // A slow machine can only make the second of them later.
  const auto waited = (rss.tracker.requests(often.route).at(2).at - restarted) * rate / 1s;
  EXPECT_GE(waited, 2 * 300 - 90) << "seconds on the server's clock, for two intervals of 300";
  EXPECT_IS(rss.tracker.count(seldom.route), 1);
}

CASE("rss/timing/due-across-a-restart", "RSS-TIME-2", "clock") {
  Native rss(c);
  const Feed feed = rss.add_feed();
  c.api().patch(feed.api(), {{"refresh_secs", 3600}}).required();
  c.server().set_clock(57min);
  c.server().restart();
  rss.refresh(rss.add_feed());  // a turn has passed by the end of this
  EXPECT_IS(rss.tracker.count(feed.route), 1) << "after 57 minutes";
  c.server().set_clock(61min);
  c.server().restart();
  rss.add_feed();
  c.until("a second fetch after 61 minutes", [&] { return rss.tracker.count(feed.route) == 2; });
}

CASE("rss/timing/four-at-a-time", "RSS-TIME-3", "clock") {
  std::vector<LoneFeed> feeds;
  while (feeds.size() < 7) c.api().post("/api/rss/feeds", {{"url", feeds.emplace_back(lone_feed(c)).url}}).required();
  const auto total = [&](int (*measure)(const LoneFeed&)) {
    return std::transform_reduce(feeds.begin(), feeds.end(), 0, std::plus(), measure);
  };
  const auto fetches = [&] { return total([](const LoneFeed& feed) { return feed.host.count(); }); };
  const auto idle = [&] { return !c.api().get("/api/rss/feeds").json().pluck("loading").includes(true); };
  c.until("the first fetches end", [&] { return fetches() == 7 && idle(); });
  const mocks::Gate gate;
  for (const LoneFeed& feed : feeds) feed.host.spoil("*", [gate](mocks::Reply& reply) { reply.gate = gate; });
  c.server().set_clock(1h);
  c.server().restart();
  c.until("four fetches at once", [&] { return fetches() >= 7 + 4; });
  for (int turn = 0; turn < 10; ++turn) c.api().put("/api/rss/rules/turn", {{"priority", turn}}).required();
  EXPECT_IS(total([](const LoneFeed& feed) { return feed.host.in_flight(); }), 4);
  gate.open();
  c.until_is("fetches in all", fetches, 7 + 7);
}

CASE("rss/timing/one-fetch-of-a-feed-at-a-time", "RSS-TIME-4") {
  Native rss(c);
  Qbit qb(c);
  const Feed feed = rss.add_feed();
  const mocks::Gate gate = rss.tracker.hold(feed.route);
  qb.post("rss/refreshItem", {{"itemPath", feed.path}}).required();
  c.until("the fetch begins", [&] { return rss.tracker.count(feed.route) == 2; });
  for (int again = 0; again < 3; ++again) qb.post("rss/refreshItem", {{"itemPath", feed.path}}).required();
  const LoneFeed marker = lone_feed(c);
  c.api().post("/api/rss/feeds", {{"url", marker.url}, {"path", c.name("marker")}}).required();
  c.until("a later feed is fetched", [&] { return marker.host.count() > 0; });
  EXPECT_IS(rss.tracker.count(feed.route), 2);
  gate.open();
}

CASE("rss/timing/refresh-all", "RSS-TIME-5", "own-server") {
  Native rss(c);
  const std::vector feeds{rss.add_feed(), rss.add_feed(), rss.add_feed()};
  for (const Feed& feed : feeds) rss.publish(feed, "New");
  rss.refresh(feeds[0]);
  EXPECT_IS(c.api().get("/api/rss/feeds").json().pluck("articles").sorted(), {0, 0, 1});
  c.api().post("/api/rss/refresh").required();
  c.until_is("articles by feed", [&] { return c.api().get("/api/rss/feeds").json().pluck("articles"); }, {1, 1, 1});
}

CASE("rss/timing/refresh-answers-after-the-fetch", "RSS-TIME-6") {
  Native rss(c);
  const Feed feed = rss.add_feed();
  rss.publish(feed, "New");
  rss.tracker.spoil(feed.route, "delay=200");
  EXPECT_HAS(c.api().post(feed.api("/refresh")).json(), {{"id", feed.id}, {"articles", 1}, {"loading", false}});
}

CASE("rss/timing/refresh-all-answers-at-once", "RSS-TIME-6", "own-server") {
  Native rss(c);
  rss.add_feed();
  rss.add_feed();
  const mocks::Gate gate = rss.tracker.hold("*");
  const Response answer = c.api().post("/api/rss/refresh");
  gate.open();
  EXPECT_STATUS(answer, 202);
  EXPECT_IS(answer.json(), {{"refreshing", 2}});
}

CASE("rss/timing/last-and-next-refresh", "RSS-TIME-7") {
  Native rss(c);
  Feed feed = rss.new_feed();
  const mocks::Gate gate;
  rss.tracker.spoil(feed.route, [gate](mocks::Reply& reply) { reply = {.status = 404, .gate = gate}; });
  const std::int64_t before = mocks::unix_now();
  const Json added = c.api().post("/api/rss/feeds", {{"url", feed.url}, {"refresh_secs", 7200}}).json();
  EXPECT_HAS(added, {{"last_refresh", 0}, {"next_refresh", 0}});
  gate.open();
  feed.id = added["id"].integer();
  rss.await_fetch(feed, 1);
  const Json state = rss.state(feed);
  expect_time_since(before, state["last_refresh"].integer());
  EXPECT_IS(state["next_refresh"], state["last_refresh"].integer() + 7200);
}

}  // namespace
}  // namespace conform
