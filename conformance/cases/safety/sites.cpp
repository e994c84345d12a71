#include "conformance/cases/safety/support.hpp"

namespace conform {
namespace {

// The corpus's reported case 31-cookie-for-download-host.
CASE("safety/site/each-host-gets-only-its-own-cookie", "SAFE-SITE-1") {
  Qbit qb(c);
  auto &files = c.mock<mocks::Tracker>("files"), &other = c.mock<mocks::Tracker>("other");
  c.configure({{"site.host", qb.tracker.host()},
               {"site.cookie", "sid=aaa"},
               {"site2.host", files.host()},
               {"site2.cookie", "sid=bbb"}});
  const Feed feed = qb.add_feed();
  qb.watch(feed);
  for (mocks::Tracker* host : {&files, &other}) {
    const Release release = qb.tracker.publish(feed.route, host->release(episode_title(1)));
    qb.refresh(feed);
    qb.await_delivery(release);
  }
  EXPECT_IS(qb.tracker.requests().back().header("Cookie"), "sid=aaa");
  EXPECT_IS(files.requests().at(0).header("Cookie"), "sid=bbb");
  EXPECT_IS(other.requests().at(0).header("Cookie"), "");
}

CASE("safety/site/credentials-do-not-follow-a-redirect", "SAFE-SITE-1") {
  Qbit qb(c);
  auto& stranger = c.mock<mocks::HttpServer>();
  const Json secrets{{"site.cookie", "sid=c00kie"},
                     {"site.bearer", "b3arer"},
                     {"site.token", "t0ken"},
                     {"site.user_agent", "Agent/7"}};
  c.configure(secrets.with("site.host", qb.tracker.host()));
  const Feed feed = qb.add_feed();
  qb.watch(feed);
  const Release release = qb.publish(feed, episode_title(1));
  qb.tracker.serve(release.path, mocks::redirect(stranger.url("/there")));
  stranger.serve("/there", mocks::redirect(qb.tracker.url("/back")));
  qb.tracker.serve("/back", mocks::torrent_reply(release.torrent));
  qb.expect_delivered(feed, {release.title});
  for (const std::string& path : {feed.route, release.path, std::string("/back")}) {
    const mocks::Request request = qb.tracker.requests(path).at(0);
    EXPECT_IS((Strings{request.header("Cookie"), request.header("Authorization"), request.header("X-Api-Token"),
                       request.header("User-Agent")}),
              Strings{"sid=c00kie", "Bearer b3arer", "t0ken", "Agent/7"})
        << "path:     " << path;
  }
  const std::string sent = mocks::encode_form(stranger.requests().at(0).headers);
  for (const char* secret : {"c00kie", "b3arer", "t0ken", "Agent%2F7"}) EXPECT_LACKS(sent, secret);
}

CASE("safety/site/the-feed-s-address-is-not-passed-on", "SAFE-SITE-2") {
  Qbit qb(c);
  auto& stranger = c.mock<mocks::HttpServer>();
  const Feed feed = qb.new_feed();
  stranger.serve("/moved.xml", mocks::feed_reply(mocks::rss_document("")));
  qb.tracker.serve(feed.route, mocks::redirect(stranger.url("/moved.xml")));
  qb.add(feed);
  EXPECT_LACKS(mocks::encode_form(stranger.requests("/moved.xml").at(0).headers), mocks::split(feed.url, '=').back());
}

mocks::Reply sign_in_page() {
  return mocks::typed("text/html", "<!DOCTYPE html><html><form>Please sign in</form></html>");
}

CASE("safety/site/a-sign-in-page-does-not-use-the-article-up", "SAFE-SITE-3") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  qb.watch(feed);
  const Release release = qb.publish(feed, episode_title(1));
  qb.tracker.serve(release.path, sign_in_page());
  qb.expect_delivered(feed, {});
  EXPECT_FALSE(qb.is_read(feed, release.title));
  qb.tracker.serve(release.path, mocks::torrent_reply(release.torrent));
  qb.expect_delivered(feed, {release.title});
}

// The corpus's reported case 32-login-page-as-torrent.
CASE("safety/site/a-sign-in-page-never-reaches-the-client", "SAFE-SITE-3", "outbox") {
  Seedbox box(c, "transmission-4.0.6");
  mocks::Tracker& tracker = box.server.tracker;
  const Release release = box.server.publish(box.feed, episode_title(1));
  tracker.on(release.path, [=](const mocks::Request& request) {
    return request.header("Cookie") == "sid=valid" ? mocks::torrent_reply(release.torrent) : sign_in_page();
  });
  box.server.refresh(box.feed);
  EXPECT_HAS(await_failure(c, release.title)["reason"], "HTML");
  EXPECT_IS(box.server.article(box.feed, release.title)["taken"], nullptr);
  EXPECT_IS(box.client.count(), 0);
  c.configure({{"site.host", tracker.host()}, {"site.cookie", "sid=valid"}});
  c.server().restart();
  box.expect_offered({release.title});
}

// Five feeds on one host. The first is answered 429, and then all are asked for. Gives the refused request.
mocks::Request refuse_then_refresh_all(Qbit& qb, std::vector<Feed>& feeds, const std::string& seconds) {
  for (int number = 1; number <= 5; ++number) feeds.push_back(qb.add_feed({episode_title(number)}));
  qb.tracker.spoil(feeds[0].route, "status=429,retry-after=" + seconds, 1);
  qb.refresh(feeds[0]);
  mocks::Request refused = qb.tracker.requests(feeds[0].route).back();
  for (const Feed& feed : feeds) qb.post("rss/refreshItem", {{"itemPath", feed.path}}).required();
  return refused;
}

// The corpus's reported case 33-429-holds-the-host, in two halves so that nobody waits two minutes.
CASE("safety/site/a-429-holds-that-host-only", "SAFE-SITE-4", "own-server") {
  Qbit qb(c), elsewhere(c, &c.mock<mocks::Tracker>("other"));
  std::vector<Feed> feeds;
  const mocks::Request refused = refuse_then_refresh_all(qb, feeds, "120");
  elsewhere.refresh(elsewhere.add(elsewhere.new_feed("elsewhere")));
  EXPECT_IS(qb.titles(feeds[0]), Strings{episode_title(1)});
  for (const mocks::Request& request : qb.tracker.requests()) {
    EXPECT_TRUE(request.at <= refused.at || request.at >= refused.at + 120s)
        << request.path << " is asked for during the pause";
  }
}

CASE("safety/site/after-the-pause-every-feed-is-fetched", "SAFE-SITE-4", "own-server") {
  Qbit qb(c);
  std::vector<Feed> feeds;
  const mocks::Request refused = refuse_then_refresh_all(qb, feeds, "2");
  for (const Feed& feed : feeds) {
    c.until(feed.path + " is fetched again", [&] { return qb.tracker.requests(feed.route).back().at > refused.at; });
    EXPECT_TRUE(qb.tracker.requests(feed.route).back().at >= refused.at + 2s)
        << feed.path << " is asked for during the pause";
  }
}

}  // namespace
}  // namespace conform
