#include "conformance/cases/safety/support.hpp"
#include "mocks/proxy.hpp"

namespace conform {
namespace {

CASE("safety/secret/keys-in-addresses-stay-out-of-the-log", "SAFE-SECRET-1", "own-server") {
  Qbit qb(c);
  const Strings secrets{"QuerySecret1", "0123456789abcdef0123PathKey", "DottedKey0123456789abcdef", "UserPassword",
                        "LinkSecret1"};
  const std::string authority = qb.tracker.url().substr(std::string("http://").size());
  int number = 0;
  for (const std::string& route : {std::string("/a.xml"), "/" + secrets[1] + "/rss", "/rss/123." + secrets[2]}) {
    const Feed feed{"feed" + std::to_string(++number),
                    "http://me:" + secrets[3] + "@" + authority + route + "?passkey=" + secrets[0], route};
    qb.tracker.list(route, {});
    qb.add(feed);
    qb.watch(feed, {}, feed.path);
    Release release = qb.tracker.release(episode_title(number));
    release.url += "?torrent_pass=" + secrets[4];
    qb.tracker.spoil(qb.tracker.publish(route, release).path, "status=403");
    qb.settle(feed);
    for (const char* fault : {"status=500", "cut=50"}) {
      qb.tracker.spoil(route, fault, 1);
      qb.refresh(feed);
    }
  }
  c.server().stop();
  const std::string log = c.server().log();
  EXPECT_HAS(log, qb.tracker.host()) << "a log that names no failure proves nothing";
  for (const std::string& secret : secrets) EXPECT_FALSE(mocks::contains(log, secret)) << secret << " is in the log";
}

// The peers repeat every secret that they are sent, as careless error pages do.
CASE("safety/secret/known-secrets-are-hidden-wherever-they-turn-up", "SAFE-SECRET-2", "outbox review metrics") {
  auto& hook = c.mock<mocks::HttpServer>();
  auto& proxy = c.mock<mocks::Proxy>("me:ProxyPassword");
  hook.serve("*", {.status = 204});
  Seedbox box(c, "transmission-4.0.6", {{"archivePassword", "ArchivePassword"}},
              {{"race.proxy", proxy.url("socks5h")},
               {"site.host", c.tracker().host()},
               {"site.cookie", "uid=7; pass=SiteCookie"},
               {"site.bearer", "SiteBearer"},
               {"site.token", "SiteToken"},
               {"notify.url", hook.url("/hook?token=HookToken")},
               {"notify.bearer", "HookBearer"}});
  mocks::Tracker& tracker = box.server.tracker;
  const Strings secrets{mocks::split(box.feed.url, '=').back(),
                        "ProxyPassword",
                        "ArchivePassword",
                        "SiteCookie",
                        "SiteBearer",
                        "SiteToken",
                        "HookToken",
                        "HookBearer",
                        mocks::DownloadClient::password,
                        c.server().variable("api_key")};
  for (const std::string& secret : secrets) {
    const Release release = box.server.publish(box.feed, "Vexmoor." + std::to_string(tracker.releases().size()));
    tracker.serve(release.path, mocks::typed("text/plain", "Echo " + secret));
  }
  box.client.serve("/transmission/rpc",
                   mocks::typed("application/json", Json{{"result", "Echo " + secrets[8]}}.dump()));
  box.offer({episode_title(1)});
  await_failure(c, episode_title(1));
  std::string shown = outbox_of(c).dump() + c.api().post("/api/v1/clients/client/test").body +
                      box.server.download(box.feed, tracker.releases()[0].guid).body;

  box.server.serve(box.feed, R"(<error code="100" description="Echo )" + secrets[0] + " " + secrets[3] + "\"/>");
  for (int polls = 0; polls < 3; ++polls) box.server.refresh(box.feed);
  shown += box.server.state(box.feed).without("url").dump();
  c.api().del(Native::rule_api(box.rule_name)).required();
  c.until("the webhook hears of the feed and of the review", [&] { return hook.count() >= 2; });
  for (const mocks::Request& call : hook.requests()) shown += call.body;
  proxy.stop();
  shown += c.api().post(box.feed.api("/refresh")).json()["last_error"].str();
  for (const char* route : {"/api/v1/review", "/api/v1/clients", "/api/workflows/activity", "/metrics", "/readyz"}) {
    shown += c.api().get(route).body;
  }
  c.server().stop();
  shown += c.server().log();
  EXPECT_TRUE(mocks::contains(shown, "Echo")) << "no error quotes a peer, so this proves nothing";
  for (const std::string& secret : secrets) {
    const auto at = shown.find(secret);
    EXPECT_EQ(at, std::string::npos) << "a secret is shown after: "
                                     << shown.substr(at - std::min<std::size_t>(at, 120), 120);
  }
}

CASE("safety/secret/a-title-cannot-forge-a-log-line", "SAFE-SECRET-3", "own-server") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  qb.watch(feed);
  const Release release = qb.publish(feed, "Vexmoor\nFORGED line");
  qb.refresh(feed);
  qb.await_delivery(release);
  c.server().stop();
  EXPECT_HAS(c.server().log(), "Vexmoor");
  EXPECT_LACKS(c.server().log(), "\nFORGED");
}

}  // namespace
}  // namespace conform
