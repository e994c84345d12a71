#include "conformance/cases/safety/support.hpp"
#include "conformance/harness/internet.hpp"
#include "mocks/proxy.hpp"

namespace conform {
namespace {

// A tracker known by name on a small internet, and a server whose environment asks it to use a decoy proxy, or none.
struct OnTheInternet {
  OnTheInternet(Case& c, const std::string& no_proxy)
      : internet(c), tracker(internet.tracker("tracker.test")), native(c, &tracker) {
    decoy = proxy_named("decoy.test");
    for (const char* name : {"http_proxy", "HTTP_PROXY", "https_proxy", "all_proxy", "ALL_PROXY"}) {
      c.server().set_env(name, decoy->url("http"));
    }
    for (const char* name : {"no_proxy", "NO_PROXY"}) c.server().set_env(name, no_proxy);
  }

  std::unique_ptr<mocks::Proxy> proxy_named(const std::string& name) {
    std::unique_ptr<mocks::Proxy> proxy;
    internet.outside([&] { proxy = std::make_unique<mocks::Proxy>(internet.host(name)); });
    proxy->know("tracker.test", "198.51.100.100");
    return proxy;
  }

  // Delivers one release, and leaves another in the outbox.
  void work() {
    feed = native.add_feed();
    native.watch(feed);
    native.publish(feed, episode_title(1));
    waiting = native.publish(feed, episode_title(2));
    tracker.spoil(waiting.path, "status=503");
    native.expect_delivered(feed, {episode_title(1)});
  }

  // Everything that makes the server fetch, before and after a restart, must fail without the tracker hearing of it.
  void expect_silence() {
    Case& c = native.c;
    tracker.heal(waiting.path);
    for (int starts = 0; starts < 2; ++starts) {
      const int before = tracker.count();
      if (starts > 0) c.server().restart();
      c.until("a refresh fails", [&] { return c.api().post(feed.api("/refresh")).json()["last_error"] != ""; });
      EXPECT_STATUS(native.download(feed, waiting.guid), 409, 502);
      EXPECT_IS(tracker.count(), before);
    }
  }

  void expect_recovery_from(const std::string& peer) {
    native.expect_delivered(feed, episode_titles(1, 2));
    for (const mocks::Request& request : tracker.requests()) EXPECT_IS(request.peer, peer);
    EXPECT_IS(decoy->targets(), Json::list());
  }

  Internet internet;
  mocks::Tracker& tracker;
  Native native;
  std::unique_ptr<mocks::Proxy> decoy;
  Feed feed;
  Release waiting;
};

// This is also the control for the cases below: the instruments do see a request and a look-up that go direct.
CASE("safety/leak/proxy-variables-are-ignored", "SAFE-LEAK-1", "native-api private-network") {
  OnTheInternet scene(c, "unrelated.test");
  scene.work();
  scene.tracker.heal(scene.waiting.path);
  scene.expect_recovery_from(Internet::home_address);
  EXPECT_IS(scene.internet.names().questions().at(0).name, "tracker.test");
  EXPECT_IS(scene.internet.names().questions().at(0).peer, Internet::home_address);
  EXPECT_GT(scene.internet.packets_sent_directly(), 0);
}

void expect_no_leak_past_a_proxy(Case& c, const std::string& scheme) {
  OnTheInternet scene(c, "*");
  const auto proxy = scene.proxy_named("proxy.test");
  c.configure({{"race.proxy", proxy->url(scheme)}});
  scene.work();
  const std::string secure = "tracker.test:443";  // nothing listens there: it is enough that the proxy is asked
  c.api().post("/api/rss/feeds", {{"url", "https://" + secure + "/feed.xml"}}).required();
  c.until("the proxy is asked for " + secure, [&] { return Json(proxy->targets()).includes(secure); });
  proxy->stop();
  scene.expect_silence();
  scene.internet.outside([&] { proxy->start(); });
  scene.expect_recovery_from(proxy->host());
  EXPECT_IS(scene.internet.names().questions().size(), 0);
}

CASE("safety/leak/a-dead-socks5h-proxy", "SAFE-LEAK-1 SAFE-LEAK-2", "native-api private-network") {
  expect_no_leak_past_a_proxy(c, "socks5h");
}
CASE("safety/leak/a-dead-socks5-proxy", "SAFE-LEAK-1 SAFE-LEAK-2", "native-api private-network") {
  expect_no_leak_past_a_proxy(c, "socks5");
}
CASE("safety/leak/a-dead-http-proxy", "SAFE-LEAK-1 SAFE-LEAK-2", "native-api private-network") {
  expect_no_leak_past_a_proxy(c, "http");
}

void expect_only_the_tunnel(OnTheInternet& scene, const std::string& peer) {
  scene.work();
  scene.internet.ip("link delete dev wg0\n");
  scene.expect_silence();
  scene.internet.add_tunnel();
  scene.expect_recovery_from(peer);
  EXPECT_FALSE(scene.internet.names().questions().empty());
  for (const auto& question : scene.internet.names().questions()) EXPECT_IS(question.peer, Internet::tunnel_address);
  EXPECT_IS(scene.internet.packets_sent_directly(), 0);
}

CASE("safety/leak/an-interface-that-goes-away", "SAFE-LEAK-1 SAFE-LEAK-3", "native-api private-network") {
  OnTheInternet scene(c, "unrelated.test");
  c.configure({{"race.interface", Internet::tunnel}});
  expect_only_the_tunnel(scene, Internet::tunnel_address);
}

CASE("safety/leak/a-proxy-is-reached-through-the-interface", "SAFE-LEAK-3", "native-api private-network") {
  OnTheInternet scene(c, "*");
  const auto proxy = scene.proxy_named("proxy.test");
  c.configure({{"race.interface", Internet::tunnel},
               {"race.dns", Internet::name_server_address},
               {"race.proxy", mocks::replace_all(proxy->url("socks5h"), proxy->host(), "proxy.test")}});
  expect_only_the_tunnel(scene, proxy->host());
  for (const auto& question : scene.internet.names().questions()) EXPECT_IS(question.name, "proxy.test");
}

CASE("safety/leak/a-redirect-keeps-to-the-interface", "SAFE-LEAK-3", "native-api private-network") {
  OnTheInternet scene(c, "unrelated.test");
  c.configure({{"race.interface", Internet::tunnel}});
  mocks::Tracker& files = scene.internet.tracker("files.test");
  const Feed feed = scene.native.add_feed({episode_title(1)});
  const Release release = scene.tracker.releases().at(0);
  scene.tracker.serve(release.path, mocks::redirect(files.url("/a.torrent")));
  files.serve("/a.torrent", mocks::torrent_reply(release.torrent));
  scene.native.watch(feed);
  scene.native.await_delivery(release);
  EXPECT_IS(files.requests().at(0).peer, Internet::tunnel_address);
  EXPECT_IS(scene.internet.packets_sent_directly(), 0);
}

CASE("safety/leak/one-route-arms-the-kill-switch", "SAFE-LEAK-4 SAFE-LOSS-3", "native-api outbox") {
  auto& proxy = c.mock<mocks::Proxy>();
  c.configure({{"race.proxy", proxy.url("socks5h")}});
  Native native(c);
  const Feed feed = native.add_feed();
  native.watch(feed, {{"mustContain", "quillhaven"}}, "a-first");
  native.watch(feed, {{"assignedCategory", native.add_category("keep", "hoard")}});
  const Release release = native.publish(feed, episode_title(1));
  native.refresh(feed);
  EXPECT_HAS(await_failure(c, release.title)["reason"], "closed");
  EXPECT_IS(native.tracker.count(release.path), 0);
  c.configure({{"hoard.direct", true}});
  c.server().restart();
  native.await_delivery(release);
  EXPECT_NE(native.tracker.requests(release.path).at(0).peer, proxy.host());
}

}  // namespace
}  // namespace conform
