#include "conformance/cases/support/downloader.hpp"
#include "conformance/harness/internet.hpp"
#include "mocks/proxy.hpp"

namespace conform {
namespace {

// A proxy for each engine. The tracker tells by a request's source address which way it came.
struct TwoWaysOut {
  explicit TwoWaysOut(Case& c) : race(c.mock<mocks::Proxy>()), hoard(c.mock<mocks::Proxy>()), native(c) {
    c.configure({{"race.proxy", race.url("socks5h")}, {"hoard.proxy", hoard.url("socks5h")}});
    feed = native.add_feed();
    hoarding = {{"assignedCategory", native.add_category("keep", "hoard")}};
  }
  void expect_feed_by(const std::string& engine) {
    native.refresh(feed);
    EXPECT_IS(peer_of(feed.route), (engine == "race" ? race : hoard).host());
    EXPECT_HAS(native.state(feed), {{"engine", engine}, {"blocked", nullptr}});
  }
  std::string peer_of(const std::string& path) const { return native.tracker.requests(path).back().peer; }

  mocks::Proxy& race;
  mocks::Proxy& hoard;
  Native native;
  Feed feed;
  Json hoarding;  // the part of a rule that sends it to hoard
};

CASE("rss/routes/a-feed-leaves-by-its-first-enabled-rule", "RSS-ROUTE-1 RSS-ROUTE-7") {
  TwoWaysOut ways(c);
  ways.expect_feed_by("race");
  ways.native.watch(ways.feed, ways.hoarding, "b");
  ways.expect_feed_by("hoard");
  ways.native.watch(ways.feed, {{"enabled", false}}, "a");
  ways.expect_feed_by("hoard");
  ways.native.watch(ways.feed, {{"assignedCategory", ways.native.add_category("quick", "race")}}, "a");
  ways.expect_feed_by("race");
  ways.native.watch(ways.feed, ways.hoarding.with("priority", -1), "b");
  ways.expect_feed_by("hoard");
}

CASE("rss/routes/a-torrent-leaves-by-its-own-rule", "RSS-ROUTE-2") {
  TwoWaysOut ways(c);
  ways.native.watch(ways.feed, {{"mustContain", "quillhaven"}}, "a");
  ways.native.watch(ways.feed, ways.hoarding, "b");
  const Release raced = ways.native.publish(ways.feed, "Quillhaven.S01E01"),
                hoarded = ways.native.publish(ways.feed, "Vexmoor.S01E01");
  ways.expect_feed_by("race");
  for (const Release& release : {raced, hoarded}) ways.native.await_delivery(release);
  EXPECT_IS(ways.peer_of(raced.path), ways.race.host());
  EXPECT_IS(ways.peer_of(hoarded.path), ways.hoard.host());
}

CASE("rss/routes/a-manual-download-leaves-by-its-category", "RSS-ROUTE-2") {
  TwoWaysOut ways(c);
  const Release release = ways.native.publish(ways.feed, "Vexmoor.S01E01");
  ways.native.refresh(ways.feed);
  EXPECT_STATUS(ways.native.download(ways.feed, release.guid, {{"category", ways.hoarding["assignedCategory"]}}), 200);
  EXPECT_IS(ways.peer_of(release.path), ways.hoard.host());
}

void expect_proxy_is_used(Case& c, const std::string& scheme, const std::string& setting) {
  auto& proxy = c.mock<mocks::Proxy>("me:proxy-password");
  c.configure(Json::object().with(setting, proxy.url(scheme)));
  Native native(c);
  const Feed feed = native.add_feed({"Vexmoor.S01E01"});
  EXPECT_IS(native.tracker.requests(feed.route).at(0).peer, proxy.host());
  EXPECT_IS(native.articles(feed).size(), 1);
  EXPECT_HAS(native.state(feed)["via"], proxy.host());
  EXPECT_LACKS(native.state(feed)["via"], "proxy-password");
}

CASE("rss/routes/a-socks5-proxy", "RSS-ROUTE-3 RSS-ROUTE-7") { expect_proxy_is_used(c, "socks5", "race.proxy"); }
CASE("rss/routes/an-http-proxy", "RSS-ROUTE-4 RSS-ROUTE-7") { expect_proxy_is_used(c, "http", "race.announce_proxy"); }

CASE("rss/routes/a-bound-interface", "RSS-ROUTE-3 RSS-ROUTE-7", "private-network") {
  c.configure({{"race.interface", Internet::tunnel}});
  Internet internet(c);
  Native native(c, &internet.tracker("tracker.test"));
  const Feed feed = native.add_feed();
  EXPECT_IS(native.tracker.requests().at(0).peer, Internet::tunnel_address);
  EXPECT_HAS(native.state(feed)["via"], Internet::tunnel);
  internet.ip("link set dev wg0 down\n");
  EXPECT_HAS(c.api().post(feed.api("/refresh")).json()["last_error"], "is closed");
  EXPECT_HAS(native.state(feed)["blocked"], Internet::tunnel);
  EXPECT_IS(native.tracker.count(), 1);
}

CASE("rss/routes/the-announce-proxy-comes-first-and-the-variable-last", "RSS-ROUTE-4") {
  auto &announce = c.mock<mocks::Proxy>(), &own = c.mock<mocks::Proxy>(), &variable = c.mock<mocks::Proxy>();
  c.server().set_env("TYPHON_ANNOUNCE_PROXY", variable.url("socks5h"));
  c.configure({{"race.proxy", own.url("socks5h")}, {"race.announce_proxy", announce.url("socks5h")}});
  Native native(c);
  const Feed feed = native.add_feed();
  for (const char* setting : {"race.announce_proxy", "race.proxy"}) {
    c.configure(Json::object().with(setting, nullptr));
    c.server().restart();
    native.refresh(feed);
  }
  Strings peers;
  for (const mocks::Request& request : native.tracker.requests()) peers.push_back(request.peer);
  EXPECT_IS(peers, Strings{announce.host(), own.host(), variable.host()});
}

CASE("rss/routes/the-kill-switch-closes-an-engine-without-a-route", "RSS-ROUTE-5 RSS-ROUTE-7") {
  Native native(c);
  const Feed feed = native.add_feed({"Vexmoor.S01E01"});
  c.configure({{"daemon.kill_switch", true}});
  c.server().restart();
  const Json state = c.api().post(feed.api("/refresh")).json();
  EXPECT_HAS(state["last_error"], "not fetched: the way out of engine race is closed");
  EXPECT_SHAPE(state, {{"blocked", "string"}});
  EXPECT_FALSE(native.download(feed, native.tracker.releases().at(0).guid).ok());
  EXPECT_IS(native.tracker.count(), 1);
  EXPECT_IS(native.articles(feed).size(), 1);
}

CASE("rss/routes/disarmed-an-engine-without-a-route-goes-direct", "RSS-ROUTE-6 RSS-ROUTE-7") {
  auto& proxy = c.mock<mocks::Proxy>();
  c.configure({{"daemon.kill_switch", false}, {"hoard.proxy", proxy.url("socks5h")}});
  Native native(c);
  EXPECT_HAS(native.state(native.add_feed()), {{"engine", "race"}, {"blocked", nullptr}, {"last_error", ""}});
  EXPECT_IS(proxy.targets(), Json::list());
}

}  // namespace
}  // namespace conform
