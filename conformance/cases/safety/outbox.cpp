#include <sys/resource.h>

#include "conformance/cases/safety/support.hpp"

namespace conform {
namespace {

// A rule on a feed whose one release cannot be fetched for now.
struct OneWaiting {
  explicit OneWaiting(Case& c)
      : native(c), feed(native.add_feed()), rule(native.watch(feed)), release(native.publish(feed, episode_title(1))) {
    native.tracker.spoil(release.path, "status=503");
    native.refresh(feed);
    grab = await_failure(c, release.title);
  }

  Native native;
  Feed feed;
  std::string rule;
  Release release;
  Json grab;
};

CASE("safety/outbox/lists-what-waits-and-why", "SAFE-OUTBOX-1", "outbox own-server") {
  const OneWaiting one(c);
  EXPECT_SHAPE(one.grab,
               {{"id", "number"}, {"url_masked", "string"}, {"created_at", "number"}, {"next_attempt", "number"}});
  EXPECT_HAS(one.grab, {{"rule", one.rule}, {"feed_id", one.feed.id}, {"state", "queued"}});
  EXPECT_HAS(one.grab["reason"], "503");
  EXPECT_IS(c.api().get("/api/v1/outbox").json()["total"], 1);
  EXPECT_STATUS(c.anonymous().get("/api/v1/outbox"), 401);
  EXPECT_STATUS(c.anonymous().del(grab_api("outbox", one.grab)), 401);
  EXPECT_STATUS(c.api().post("/api/v1/outbox/999999/retry"), 404);
}

CASE("safety/outbox/retry-tries-now", "SAFE-OUTBOX-2", "outbox own-server") {
  OneWaiting one(c);
  // After this many failures, the outbox's own next attempt is minutes away.
  for (int attempts = 1; attempts <= 6; ++attempts) {
    c.until("attempt " + std::to_string(attempts) + " fails",
            [&] { return outbox_of(c).at(0)["attempts"].integer() >= attempts; });
    if (attempts == 6) one.native.tracker.heal(one.release.path);
    EXPECT_STATUS(c.api().post(grab_api("outbox", one.grab, "/retry")), 200, 409);
  }
  one.native.await_delivery(one.release);
  EXPECT_IS(outbox_of(c), Json::list());
}

CASE("safety/outbox/a-cancelled-grab-stays-away", "SAFE-OUTBOX-2", "outbox own-server") {
  OneWaiting one(c);
  EXPECT_STATUS(c.api().del(grab_api("outbox", one.grab)), 200);
  EXPECT_IS(outbox_of(c), Json::list());
  one.native.tracker.heal(one.release.path);
  c.server().restart();
  one.native.watch(one.feed);
  one.native.expect_delivered(one.feed, {});
}

CASE("safety/outbox/many-are-retried-or-cancelled-at-once", "SAFE-OUTBOX-2", "outbox own-server") {
  OneWaiting one(c);
  const Release second = one.native.publish(one.feed, episode_title(2));
  one.native.tracker.spoil(second.path, "status=503");
  one.native.refresh(one.feed);
  await_failure(c, second.title);
  const auto changed = [&](const char* path, const Json& filter) {
    return c.api().post(path, filter).required().json()["items"].pluck("title");
  };
  EXPECT_STATUS(c.api().post("/api/v1/outbox/cancel", {{"rules", one.rule}}), 400);
  EXPECT_IS(changed("/api/v1/outbox/cancel", {{"rule", c.name("another")}}), Json::list());
  EXPECT_IS(changed("/api/v1/outbox/cancel", {{"until", one.grab["id"]}}), Strings{one.release.title});
  EXPECT_IS(changed("/api/v1/outbox/retry", {{"rule", one.rule}}), Strings{second.title});
  for (const Release& release : {one.release, second}) one.native.tracker.heal(release.path);
  c.until("the retried grab leaves the outbox",
          [&] { return changed("/api/v1/outbox/retry", {{"rule", one.rule}}) == Json::list(); });
  one.native.expect_delivered(one.feed, {second.title});
}

CASE("safety/outbox/a-failing-grab-blocks-no-other", "SAFE-OUTBOX-3", "outbox own-server") {
  OneWaiting one(c);
  one.native.publish(one.feed, episode_title(2));
  one.native.expect_delivered(one.feed, {episode_title(2)});
}

void expect_moves_to_review(Case& c, const std::function<Response(OneWaiting&)>& withdraw) {
  OneWaiting one(c);
  withdraw(one).required();
  c.until_is("the grab waits in review", [&] { return review_of(c).pluck("title"); }, Strings{one.release.title});
  EXPECT_IS(outbox_of(c), Json::list());
  one.native.tracker.heal(one.release.path);
  EXPECT_STATUS(c.api().post(grab_api("review", review_of(c).at(0), "/queue")), 200);
  one.native.await_delivery(one.release);
}

CASE("safety/outbox/disabling-the-rule-moves-its-grabs-to-review", "SAFE-OUTBOX-4", "outbox review own-server") {
  expect_moves_to_review(c, [](OneWaiting& one) {
    return one.native.save_rule(one.rule, one.native.rule(one.rule).with("enabled", false));
  });
}

CASE("safety/outbox/deleting-the-rule-moves-its-grabs-to-review", "SAFE-OUTBOX-4", "outbox review own-server") {
  expect_moves_to_review(c, [&](OneWaiting& one) { return c.api().del(Native::rule_api(one.rule)); });
}

CASE("safety/outbox/deleting-the-feed-moves-its-grabs-to-review", "SAFE-OUTBOX-4", "outbox review own-server") {
  expect_moves_to_review(c, [&](OneWaiting& one) { return c.api().del(one.feed.api()); });
}

CASE("safety/once/two-copies-queued-from-review-give-one", "SAFE-ONCE-6", "outbox review own-server") {
  Native native(c);
  const Feed feed = native.add_feed();
  const std::string rule = native.watch(feed, {{"smartFilter", true}});
  std::vector<Release> copies;
  for (const char* title : {"Vexmoor.S01E05.1080p", "Vexmoor.S01E05.720p"}) {
    native.tracker.spoil(copies.emplace_back(native.publish(feed, title)).path, "status=503");
    native.refresh(feed);
    await_failure(c, title);
    for (const bool enabled : {false, true}) {
      native.save_rule(rule, native.rule(rule).with("enabled", enabled)).required();
    }
    c.until("the copy waits in review", [&] { return review_of(c).size() == copies.size(); });
  }
  for (const Release& copy : copies) native.tracker.heal(copy.path);
  EXPECT_IS(c.api().post("/api/v1/review/queue", {{"rule", rule}}).json()["decided"], 2);
  native.expect_delivered(feed, {copies[0].title});
}

CASE("safety/outbox/switched-off-nothing-reaches-the-tracker", "SAFE-OUTBOX-5", "outbox setting:rss.enabled") {
  OneWaiting one(c);
  mocks::Tracker& tracker = one.native.tracker;
  c.server().stop();
  tracker.heal(one.release.path);
  const int before = tracker.count();
  c.configure({{"rss.enabled", false}});
  c.server().start();
  EXPECT_STATUS(c.api().post(one.feed.api("/refresh")), 409);
  EXPECT_STATUS(c.api().post("/api/rss/refresh"), 409);
  EXPECT_STATUS(c.api().form("/api/v2/rss/refreshItem", {{"itemPath", one.feed.path}}), 409);
  EXPECT_STATUS(one.native.download(one.feed, one.release.guid), 409);
  EXPECT_IS(outbox_of(c).size(), 1);
  c.server().stop();
  EXPECT_IS(tracker.count(), before);
  c.configure({{"rss.enabled", true}});
  c.server().start();
  one.native.await_delivery(one.release);
}

// To the server, a file size limit of one byte is a full disk.
void set_disk_full(Case& c, bool is_full) {
  rlimit limit{};
  prlimit(c.server().pid(), RLIMIT_FSIZE, nullptr, &limit);
  limit.rlim_cur = is_full ? 1 : limit.rlim_max;
  if (prlimit(c.server().pid(), RLIMIT_FSIZE, &limit, nullptr) != 0) {
    throw SetupError("cannot limit the server's files");
  }
}

void await_readiness(Case& c, int status) {
  c.until_is("the status of /readyz", [&] { return c.anonymous().get("/readyz").status; }, status);
}

CASE("safety/outbox/nothing-is-delivered-while-the-database-is-unwritable", "SAFE-OUTBOX-6", "outbox readiness") {
  Seedbox box(c, "sabnzbd-5.0.0");
  const mocks::Gate gate = box.server.tracker.hold("/download/*");
  box.offer(episode_titles(1, 2));
  await_readiness(c, 200);
  set_disk_full(c, true);
  gate.open();
  await_readiness(c, 503);
  EXPECT_HAS(c.anonymous().get("/readyz").body, "database");
  EXPECT_STATUS(box.server.save_rule(c.name("lost"), {{"enabled", false}}), 500, 503);
  EXPECT_STATUS(c.anonymous().get("/healthz"), 200);
  EXPECT_IS(box.offered(), Json::list());
  set_disk_full(c, false);
  await_readiness(c, 200);
  box.expect_offered(episode_titles(1, 2));
  EXPECT_FALSE(box.server.rule(c.name("lost")).exists());
}

CASE("safety/outbox/no-add-is-sent-that-could-not-be-noted-first", "SAFE-OUTBOX-6", "outbox readiness") {
  Seedbox box(c, "sabnzbd-5.0.0");
  const mocks::Gate gate;
  // The first add fails, and the question about it is held.
  box.client.spoil_add(
      [gate, &client = box.client](mocks::Reply& reply) {
        reply.status = 502;
        client.spoil("*", [gate](mocks::Reply& next) { next.gate = gate; });
      },
      false);
  box.offer({episode_title(1)});
  c.until("the client is asked about the add", [&] { return box.client.count() > 1; });
  set_disk_full(c, true);
  gate.open();
  await_readiness(c, 503);
  EXPECT_IS(box.offered(), Json::list());
  set_disk_full(c, false);
  box.expect_offered({episode_title(1)});
}

CASE("safety/outbox/an-add-that-cannot-be-recorded-is-not-repeated", "SAFE-OUTBOX-6", "outbox readiness") {
  Seedbox box(c, "sabnzbd-5.0.0");
  const mocks::Gate gate;
  box.client.spoil_add([=](mocks::Reply& reply) { reply.gate = gate; }, true);
  box.offer({episode_title(1)});
  c.until("the client has the add", [&] { return !box.offered().empty(); });
  set_disk_full(c, true);
  gate.open();
  await_readiness(c, 503);
  set_disk_full(c, false);
  box.expect_offered({episode_title(1)});
}

}  // namespace
}  // namespace conform
