#include <atomic>

#include "conformance/cases/safety/support.hpp"

namespace conform {
namespace {

void kill_and_start(Case& c, const std::function<void()>& meanwhile = [] {}) {
  c.server().kill();
  meanwhile();
  c.server().start();
}

CASE("safety/crash/acknowledged-writes-survive", "SAFE-CRASH-1", "own-server") {
  Qbit qb(c);
  const Feed feed = qb.add_feed(episode_titles(1, 2));
  for (const char* name : {"edited", "removed"}) qb.save_rule(name, {{"mustContain", "before"}}).required();
  qb.restart();
  qb.add_folder("folder");
  const std::string category = qb.add_category("tv");
  qb.save_rule("edited", {{"mustContain", "after"}}).required();
  qb.post("rss/removeRule", {{"ruleName", "removed"}}).required();
  qb.post("rss/markAsRead", {{"itemPath", feed.path}, {"articleId", qb.tracker.releases().at(0).guid}}).required();
  kill_and_start(c);
  c.until("the articles are loaded", [&] { return qb.articles(feed).size() == 2; });
  EXPECT_TRUE(qb.item("folder").exists());
  EXPECT_HAS(qb.get("torrents/categories").json().keys(), category);
  EXPECT_IS(qb.rule("edited")["mustContain"], "after");
  EXPECT_FALSE(qb.rule("removed").exists());
  EXPECT_IS((Json{qb.is_read(feed, episode_title(1)), qb.is_read(feed, episode_title(2))}), Json{true, false});
}

// A feed and a smart-filter rule that are safely on disk, and one release that has not been seen yet.
struct BeforeTheCrash {
  explicit BeforeTheCrash(Case& c) : qb(c), taker(qb), feed(qb.add_feed()) {
    qb.watch(feed, {{"smartFilter", true}});
    qb.restart();
    qb.refresh(feed);
    release = qb.publish(feed, episode_title(1));
  }
  // Has the feed fetched, and kills the server once it is waiting for that path.
  void kill_while_it_waits_for(const std::string& path, const std::function<void()>& meanwhile) {
    const mocks::Gate gate = qb.tracker.hold(path);
    const int before = qb.tracker.count(path);
    qb.post("rss/refreshItem", {{"itemPath", feed.path}}).required();
    qb.c.until("the tracker is asked for " + path, [&] { return qb.tracker.count(path) > before; });
    kill_and_start(qb.c, [&] {
      gate.open();
      meanwhile();
    });
  }

  Qbit qb;
  Taker taker;
  Feed feed;
  Release release;
};

CASE("safety/crash/while-the-feed-is-fetched", "SAFE-CRASH-2", "own-server") {
  BeforeTheCrash scene(c);
  scene.kill_while_it_waits_for(scene.feed.route, [] {});
  scene.taker.expect(scene.feed, {scene.release.title});
}

CASE("safety/crash/while-the-torrent-is-fetched", "SAFE-CRASH-2", "own-server") {
  BeforeTheCrash scene(c);
  scene.kill_while_it_waits_for(scene.release.path, [&] { scene.qb.tracker.list(scene.feed.route, {}); });
  scene.taker.expect(scene.feed, {scene.release.title});
}

CASE("safety/crash/just-after-the-delivery", "SAFE-CRASH-2", "own-server") {
  BeforeTheCrash scene(c);
  scene.qb.refresh(scene.feed);
  scene.qb.await_delivery(scene.release);
  scene.taker.sweep();
  kill_and_start(c);
  scene.taker.expect(scene.feed, {scene.release.title});
}

// Kills the server before the client has acted on an add, then after, then while it asks what became of that.
void expect_once_despite_kills(Case& c, const std::string& program) {
  Seedbox box(c, program);
  const auto await_held_call = [&](const char* what, int requests_before) {
    c.until(what, [&] { return box.client.count() > requests_before && box.client.in_flight() > 0; });
  };
  for (const int number : {1, 2}) {
    const auto is_held = std::make_shared<std::atomic<bool>>(false);
    box.client.spoil_add(
        [=](mocks::Reply& reply) {
          reply.gate.emplace();
          *is_held = true;
        },
        /*carried_out=*/number == 2);
    box.offer({episode_title(number)});
    c.until("the add reaches the client", [&] { return is_held->load(); });
    c.server().kill();
    const mocks::Gate gate = box.client.hold("*");
    const int requests = box.client.count();
    c.server().start();
    await_held_call("the server calls the client after its restart", requests);
    kill_and_start(c, [&] { box.client.heal("*"); });
    box.expect_offered(episode_titles(1, number));
  }
}

CASE("safety/crash/while-qbittorrent-is-called", "SAFE-CRASH-3", "outbox") {
  expect_once_despite_kills(c, "qbittorrent-4.6.7");
}
CASE("safety/crash/while-transmission-is-called", "SAFE-CRASH-3", "outbox") {
  expect_once_despite_kills(c, "transmission-4.0.6");
}
CASE("safety/crash/while-nzbget-is-called", "SAFE-CRASH-3", "outbox") { expect_once_despite_kills(c, "nzbget-26.0"); }
CASE("safety/crash/while-sabnzbd-is-called", "SAFE-CRASH-3", "outbox") {
  expect_once_despite_kills(c, "sabnzbd-5.0.0");
}

}  // namespace
}  // namespace conform
