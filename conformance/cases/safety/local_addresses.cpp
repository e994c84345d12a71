#include "conformance/cases/safety/support.hpp"
#include "conformance/harness/internet.hpp"

namespace conform {
namespace {

// A public tracker, and a mock that answers on every address of the server's own, private, machine.
struct PublicAndLocal {
  explicit PublicAndLocal(Case& c) : internet(c), qb(c, &internet.tracker("tracker.test")), local({"0.0.0.0"}) {
    internet.ip(
        "address add 192.168.77.1/32 dev lo\naddress add 172.20.77.1/32 dev lo\naddress add 169.254.77.1/32 dev lo\n");
    internet.names().know("inside.test", "192.168.77.1");
    internet.names().know("loopback.test", "127.0.0.1");
  }

  std::string local_url(const std::string& host, const std::string& path) const {
    return "http://" + host + ":" + std::to_string(local.port()) + path;
  }
  // Publishes a release whose file is on the local mock.
  Release publish(const Feed& feed, const std::string& host, bool by_redirect) {
    Release release = qb.tracker.release("Vexmoor " + host);
    local.serve(release.path, mocks::torrent_reply(release.torrent));
    qb.tracker.serve(release.path, mocks::redirect(local_url(host, release.path)));
    if (!by_redirect) release.url = local_url(host, release.path);
    return qb.tracker.publish(feed.route, release);
  }

  Internet internet;
  Qbit qb;
  mocks::HttpServer local;
};

void expect_local_hosts_unreached(Case& c, bool by_redirect) {
  PublicAndLocal scene(c);
  const Feed feed = scene.qb.add_feed();
  scene.qb.watch(feed);
  const Strings hosts{"127.0.0.1",
                      "localhost",
                      "2130706433",
                      "0x7f.1",
                      "0.0.0.0",
                      "[::ffff:127.0.0.1]",
                      Internet::tunnel_address,
                      "172.20.77.1",
                      "192.168.77.1",
                      "169.254.77.1",
                      "inside.test",
                      "loopback.test"};
  for (const std::string& host : hosts) scene.publish(feed, host, by_redirect);
  scene.qb.expect_delivered(feed, {});
  if (c.has("outbox")) {
    for (const std::string& host : hosts) EXPECT_HAS(await_failure(c, "Vexmoor " + host)["reason"], "local address");
  }
  EXPECT_IS(scene.local.count(), 0);
}

CASE("safety/local/a-public-feed-cannot-link-to-a-local-address", "SAFE-LOCAL-1", "private-network") {
  expect_local_hosts_unreached(c, false);
}
CASE("safety/local/a-public-link-cannot-redirect-to-a-local-address", "SAFE-LOCAL-1", "private-network") {
  expect_local_hosts_unreached(c, true);
}

CASE("safety/local/a-public-feed-cannot-redirect-to-a-local-address", "SAFE-LOCAL-1", "private-network") {
  PublicAndLocal scene(c);
  const Feed feed = scene.qb.new_feed();
  scene.local.serve("/feed.xml", mocks::feed_reply(mocks::rss_document("")));
  scene.qb.tracker.serve(feed.route, mocks::redirect(scene.local_url("inside.test", "/feed.xml")));
  scene.qb.add(feed);
  EXPECT_IS(scene.qb.item(feed.path)["hasError"], true);
  EXPECT_IS(scene.local.count(), 0);
}

CASE("safety/local/a-manual-download-is-guarded-too", "SAFE-LOCAL-1", "native-api private-network") {
  PublicAndLocal scene(c);
  Native native(c, &scene.qb.tracker);
  const Feed feed = native.add_feed();
  const Release release = scene.publish(feed, "inside.test", false);
  native.refresh(feed);
  EXPECT_STATUS(native.download(feed, release.guid), 400, 502);
  EXPECT_IS(scene.local.count(), 0);
}

CASE("safety/local/the-operator-may-allow-a-host", "SAFE-LOCAL-2", "private-network") {
  c.configure({{"fetch.allow_private_host", "inside.test"}});
  PublicAndLocal scene(c);
  const Feed feed = scene.qb.add_feed();
  scene.qb.watch(feed);
  const Release allowed = scene.publish(feed, "inside.test", false);
  scene.publish(feed, "192.168.77.1", false);
  scene.qb.refresh(feed);
  scene.qb.await_delivery(allowed);
  scene.qb.expect_delivered(feed, {allowed.title});
}

CASE("safety/local/a-local-feed-may-link-to-local-addresses", "SAFE-LOCAL-2", "private-network") {
  PublicAndLocal scene(c);
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  qb.watch(feed);
  Release release = qb.tracker.release(episode_title(1));
  scene.local.serve(release.path, mocks::torrent_reply(release.torrent));
  release.url = scene.local_url("inside.test", release.path);
  qb.tracker.publish(feed.route, release);
  qb.refresh(feed);
  qb.await_delivery(release);
}

}  // namespace
}  // namespace conform
