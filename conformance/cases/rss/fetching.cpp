#include "conformance/cases/support/downloader.hpp"

namespace conform {
namespace {

constexpr std::size_t feed_limit = 5 << 20;

// Refreshes a feed while its answer is spoilt, and gives its last_error.
std::string error_after(Native& rss, const Feed& feed, const mocks::Fault& fault) {
  rss.tracker.spoil(feed.route, fault);
  rss.refresh(feed);
  rss.tracker.heal(feed.route);
  return rss.state(feed)["last_error"].str();
}

std::string masked_url_of(Native& rss, const std::string& url) {
  const Json feed = rss.c.api().post("/api/rss/feeds", {{"url", url}, {"path", rss.new_feed().path}}).json();
  EXPECT_IS(feed["url"], url);
  return feed["url_masked"].str();
}

// Feeds and links that fail in every way, with these secrets in their addresses.
const Strings planted_secrets{"QuerySecret71", "PathSecret0123456789", "UserSecret72", "LinkSecret73",
                              "MagnetSecret74"};

Feed add_failing_feeds(Native& rss) {
  Feed broken = rss.new_feed();
  broken.route = "/PathSecret0123456789/" + rss.c.tag();
  broken.url = mocks::replace_all(rss.tracker.url(broken.route + "?k=QuerySecret71"), "://", "://me:UserSecret72@");
  broken = rss.add(broken);
  for (const char* fault : {"reset", "status=403"}) {
    const std::string error = error_after(rss, broken, mocks::parse_fault(fault));
    EXPECT_NE(error, "");
    for (const std::string& secret : planted_secrets) EXPECT_LACKS(error, secret);
  }
  Release magnet = rss.tracker.release("Vexmoor magnet").as_magnet();
  magnet.link += "&x.key=MagnetSecret74";
  const Feed feed =
      rss.add_releases({{"Vexmoor link", "link" + rss.c.tag(), rss.tracker.url("/gone?k=LinkSecret73")}, magnet});
  rss.await_activity("Vexmoor link", rss.watch(feed));
  rss.await_delivery(magnet);
  return feed;
}

CASE("rss/fetching/failure-is-stored", "RSS-FETCH-1") {
  Native rss(c);
  const Feed feed = rss.add_feed({"Kept"});
  for (const char* fault : {"status=404", "status=500", "reset", "cut=300"}) {
    EXPECT_NE(error_after(rss, feed, mocks::parse_fault(fault)), "") << fault;
    EXPECT_IS(rss.articles(feed).pluck("title"), Strings{"Kept"}) << fault;
    EXPECT_IS(error_after(rss, feed, [](mocks::Reply&) {}), "") << fault;
  }
}

CASE("rss/fetching/error-names-the-cause", "RSS-FETCH-2") {
  Native rss(c);
  const Feed feed = rss.add_feed();
  EXPECT_HAS(error_after(rss, feed, mocks::parse_fault("status=503")), "answered 503");
  EXPECT_HAS(error_after(rss, feed, mocks::parse_fault("oversize=6000000")), "larger than");
  EXPECT_HAS(error_after(rss, feed, [](mocks::Reply& reply) { reply.body = "<html><body>Sign in</body></html>"; }),
             "not an RSS or Atom feed");
}

CASE("rss/fetching/five-mebibytes", "RSS-FETCH-3") {
  Native rss(c);
  for (const bool announced : {true, false}) {
    SCOPED_TRACE(announced ? "with Content-Length" : "without Content-Length");
    const auto padded = [=](std::size_t size) {
      return [=](mocks::Reply& reply) { reply = {.body = reply.body, .pad_to = size, .announce_length = announced}; };
    };
    const Feed feed = rss.add_feed();
    rss.publish(feed, "At the limit");
    EXPECT_IS(error_after(rss, feed, padded(feed_limit)), "");
    rss.publish(feed, "One byte over");
    EXPECT_NE(error_after(rss, feed, padded(feed_limit + 1)), "");
    EXPECT_IS(rss.articles(feed).pluck("title"), Strings{"At the limit"});
  }
}

CASE("rss/fetching/thirty-seconds", "RSS-FETCH-4", "clock") {
  c.server().set_clock(0s, slow_link_rate);
  Native rss(c);
  const Feed feed = rss.add_feed();
  rss.publish(feed, "In time");
  EXPECT_IS(error_after(rss, feed, taking(20s)), "");
  rss.publish(feed, "Too slow");
  const auto started = std::chrono::steady_clock::now();
  EXPECT_NE(error_after(rss, feed, taking(40s)), "");
  EXPECT_GE((std::chrono::steady_clock::now() - started) * slow_link_rate / 1s, 29) << "seconds until it gave up";
  EXPECT_IS(rss.articles(feed).pluck("title"), Strings{"In time"});
}

CASE("rss/fetching/user-agent", "RSS-FETCH-5", "adds") {
  Native rss(c);
  const Release release = rss.tracker.release("Vexmoor.S01E01");
  const Feed feed = rss.add_releases({release});
  rss.watch(feed);
  rss.await_delivery(release);
  const std::string agent = rss.tracker.requests(feed.route).at(0).header("User-Agent");
  EXPECT_NE(agent, "");
  EXPECT_IS(rss.tracker.requests(release.path).at(0).header("User-Agent"), agent);
}

CASE("rss/masking/query-and-credentials", "RSS-MASK-1") {
  Native rss(c);
  const std::string plain = rss.tracker.url("/rss/tv.xml");
  EXPECT_IS(masked_url_of(rss, plain), plain);
  EXPECT_IS(masked_url_of(rss, plain + "?uid=5&k=short"), plain + "?***");
  EXPECT_IS(masked_url_of(rss, mocks::replace_all(plain, "://", "://somebody:hunter22@")), plain);
}

CASE("rss/masking/path-segments", "RSS-MASK-2") {
  Native rss(c);
  for (const auto& [path, masked] : Fields{{"/abcdefghijklmno1/rss", "/***/rss"},
                                           {"/bcdefghijklmno2/rss", "/bcdefghijklmno2/rss"},
                                           {"/onlylettersinthissegment", "/onlylettersinthissegment"},
                                           {"/rss/A-b_C-d_E-f_G-h3", "/rss/***"},
                                           {"/0123456789012345/x/5432109876543210", "/***/x/***"}}) {
    EXPECT_IS(masked_url_of(rss, rss.tracker.url(path)), rss.tracker.url(masked));
  }
}

CASE("rss/masking/errors-and-activity", "RSS-MASK-3", "adds") {
  Native rss(c);
  const Feed feed = add_failing_feeds(rss);
  const Response refusal = rss.download(feed, "link" + c.tag());
  EXPECT_FALSE(refusal.ok());
  const std::string shown = refusal.body + c.api().get("/api/workflows/activity").body;
  for (const std::string& secret : planted_secrets) EXPECT_LACKS(shown, secret);
}

CASE("rss/masking/log", "RSS-MASK-4", "own-server") {
  Native rss(c);
  add_failing_feeds(rss);
  c.server().stop();
  for (const std::string& secret : planted_secrets) EXPECT_LACKS(c.server().log(), secret);
}

CASE("rss/masking/by-pattern-alone", "RSS-MASK-5") {
  Native rss(c);
  c.answer(
      mocks::contains(masked_url_of(rss, rss.tracker.url("/rss/123.a1b2c3d4e5f6a7b8c9d0")), "a1b2c3d4e5f6a7b8c9d0"));
}

}  // namespace
}  // namespace conform
