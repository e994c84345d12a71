#include "conformance/cases/safety/support.hpp"

namespace conform {
namespace {

CASE("safety/backlog/saving-a-rule-takes-a-bounded-backlog", "SAFE-BACKLOG-1") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  for (const std::string& title : episode_titles(1, 28)) qb.publish(feed, title);
  qb.refresh(feed);
  qb.watch(feed);
  qb.expect_delivered(feed, episode_titles(1, 25));
}

CASE("safety/backlog/a-first-fetch-is-backlog-too", "SAFE-BACKLOG-1") {
  Qbit qb(c);
  const Feed feed = qb.new_feed("", episode_titles(1, 28));
  qb.watch(feed);
  qb.tracker.spoil(feed.route, "status=500");
  qb.add(feed);
  qb.tracker.heal(feed.route);
  qb.refresh(feed);
  qb.expect_delivered(feed, episode_titles(1, 25));
}

CASE("safety/backlog/later-articles-are-never-held", "SAFE-BACKLOG-2") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  qb.watch(feed);
  for (const std::string& title : episode_titles(1, 28)) qb.publish(feed, title);
  qb.expect_delivered(feed, episode_titles(1, 28));
}

CASE("safety/backlog/the-limit-spans-feeds-saves-and-restarts", "SAFE-BACKLOG-3", "review clock") {
  c.configure({{"rss.backlog_limit", 3}});
  Qbit qb(c);
  const Feed first = qb.add_feed(episode_titles(1, 2)), second = qb.new_feed("", episode_titles(3, 5));
  const Feed third = qb.new_feed("", episode_titles(6, 9));
  const Json rule{{"affectedFeeds", Strings{first.url, second.url, third.url}}};
  qb.watch(first, rule);
  qb.expect_delivered(first, episode_titles(1, 2));
  c.server().restart();
  qb.watch(first, rule);
  qb.add(second);
  qb.expect_delivered(first, episode_titles(1, 3));

  restart_later(c, 11min);
  qb.add(third);
  qb.expect_delivered(first, {episode_title(1), episode_title(2), episode_title(3), episode_title(6), episode_title(7),
                              episode_title(8)});
  EXPECT_IS(review_of(c).pluck("title"), Strings{episode_title(4), episode_title(5), episode_title(9)});
}

CASE("safety/backlog/zero-is-no-limit", "SAFE-BACKLOG-3") {
  c.configure({{"rss.backlog_limit", 0}});
  Qbit qb(c);
  const Feed feed = qb.add_feed(episode_titles(1, 28));
  qb.watch(feed);
  qb.expect_delivered(feed, episode_titles(1, 28));
}

CASE("safety/backlog/the-rest-waits-to-be-queued-or-dismissed", "SAFE-BACKLOG-4", "review native-api") {
  c.configure({{"rss.backlog_limit", 1}});
  Native native(c);
  const Feed feed = native.add_feed(episode_titles(1, 5));
  const std::string rule = native.watch(feed);
  native.expect_delivered(feed, {episode_title(1)});
  const Json held = review_of(c);
  EXPECT_IS(held.pluck("title"), episode_titles(2, 5));
  EXPECT_HAS(held.at(0), {{"rule", rule}, {"state", "pending"}, {"feed_id", feed.id}});
  EXPECT_HAS(native.await_activity(episode_title(2), rule)["detail"], "review");

  EXPECT_STATUS(c.api().post(grab_api("review", held.at(0), "/queue")), 200);
  EXPECT_STATUS(c.api().post(grab_api("review", held.at(0), "/queue")), 409);
  EXPECT_STATUS(c.api().post(grab_api("review", held.at(1), "/dismiss")), 200);
  EXPECT_IS(c.api().post("/api/v1/review/queue", {{"rule", c.name("another")}}).json()["decided"], 0);
  EXPECT_IS(c.api().post("/api/v1/review/queue", {{"until", held.at(2)["id"]}}).json()["decided"], 1);
  EXPECT_IS(c.api().post("/api/v1/review/dismiss").json()["decided"], 1);
  native.watch(feed);
  native.expect_delivered(feed, {episode_title(1), episode_title(2), episode_title(4)});
  EXPECT_IS(review_of(c), Json::list());
}

}  // namespace
}  // namespace conform
