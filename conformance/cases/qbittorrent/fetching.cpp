#include "conformance/cases/support/downloader.hpp"

namespace conform {
namespace {

// Spoils one fetch of a feed that has an article, and expects the error to show, the article to stay, and both to mend.
void expect_failed_fetch(Qbit& qb, const Feed& feed, const std::string& what, const mocks::Fault& fault) {
  SCOPED_TRACE(what);
  qb.tracker.spoil(feed.route, fault);
  qb.refresh(feed);
  EXPECT_IS(qb.item(feed.path)["hasError"], true);
  EXPECT_IS(qb.titles(feed), Strings{"Kept"});
  qb.tracker.heal(feed.route);
  qb.refresh(feed);
  EXPECT_IS(qb.item(feed.path)["hasError"], false);
}

CASE("qbittorrent/fetching/new-feed-is-fetched", "QB-FETCH-1") {
  Qbit qb(c);
  Feed feed = qb.new_feed("", {"Vexmoor.S01E01"});
  feed.url += "&cats=1,2&q=two%20words&sign=a%2Bb%3D";
  qb.add(feed);
  EXPECT_IS(qb.titles(feed), Strings{"Vexmoor.S01E01"});
  const mocks::Request request = qb.tracker.requests(feed.route).at(0);
  EXPECT_IS(request.method, "GET");
  EXPECT_IS(qb.tracker.url(request.target), feed.url);
}

CASE("qbittorrent/fetching/refresh-one-feed", "QB-FETCH-2") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  const Feed other = qb.add_feed();
  qb.publish(feed, "New");
  const int other_fetches = qb.tracker.count(other.route);
  qb.refresh(feed);
  qb.refresh(feed);
  EXPECT_IS(qb.titles(feed), Strings{"New"});
  EXPECT_IS(qb.tracker.count(other.route), other_fetches);
}

CASE("qbittorrent/fetching/refresh-a-folder", "QB-FETCH-2") {
  Qbit qb(c);
  const std::string folder = qb.add_folder(c.name("folder"));
  std::vector<Feed> feeds;
  for (const std::string& path : {folder + "\\near", qb.add_folder(folder + "\\deep") + "\\far"}) {
    Feed feed = qb.new_feed();
    feed.path = path;
    qb.publish(feeds.emplace_back(qb.add(feed)), "New");
  }
  const Feed outside = qb.add_feed();
  qb.publish(outside, "New");
  EXPECT_STATUS(qb.post("rss/refreshItem", {{"itemPath", folder}}), 200);
  for (const Feed& feed : feeds) c.until_is(feed.path, [&] { return qb.titles(feed); }, Strings{"New"});
  EXPECT_IS(qb.titles(outside), Strings{});
}

CASE("qbittorrent/fetching/refresh-runs-in-the-background", "QB-FETCH-3") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  const mocks::Gate gate = qb.tracker.hold(feed.route);
  const int fetches = qb.tracker.count(feed.route);
  EXPECT_STATUS(qb.post("rss/refreshItem", {{"itemPath", feed.path}}), 200);
  c.until("the fetch begins", [&] { return qb.tracker.count(feed.route) > fetches; });
  EXPECT_IS(qb.item(feed.path)["isLoading"], true);
  gate.open();
  c.until_is("isLoading", [&] { return qb.item(feed.path)["isLoading"]; }, false);
}

CASE("qbittorrent/fetching/merge", "QB-FETCH-4") {
  Qbit qb(c);
  const Release dropped = qb.tracker.release("Dropped");
  const Release staying = qb.tracker.release("Staying");
  const Feed feed = qb.add_releases({dropped, staying});
  qb.post("rss/markAsRead", {{"itemPath", feed.path}}).required();
  qb.tracker.list(feed.route, {staying, qb.tracker.release("New")});
  qb.refresh(feed);
  EXPECT_IS(qb.titles(feed), Strings{"Dropped", "New", "Staying"});
  EXPECT_TRUE(qb.is_read(feed, "Staying"));
  EXPECT_FALSE(qb.is_read(feed, "New"));
}

CASE("qbittorrent/fetching/keeps-the-newest", "QB-FETCH-5") {
  c.configure({{"rss.max_articles", 3}});
  Qbit qb(c);
  const Release oldest = qb.tracker.release("0");
  const Feed feed = qb.add_feed({"1", "2", "3"});
  EXPECT_IS(qb.titles(feed), Strings{"1", "2", "3"});
  qb.publish(feed, "4");
  qb.tracker.publish(feed.route, oldest);  // first in the document, and last by date
  qb.refresh(feed);
  EXPECT_IS(qb.titles(feed), Strings{"2", "3", "4"});
}

CASE("qbittorrent/fetching/http-errors", "QB-FETCH-6") {
  Qbit qb(c);
  const Feed feed = qb.add_feed({"Kept"});
  for (const int status : {403, 404, 500, 503}) {
    // The body is still a feed: the status alone must decide.
    expect_failed_fetch(qb, feed, std::to_string(status), [=](mocks::Reply& reply) { reply.status = status; });
  }
}

CASE("qbittorrent/fetching/broken-connections", "QB-FETCH-6") {
  Qbit qb(c);
  const Feed feed = qb.add_feed({"Kept"});
  for (const char* fault : {"reset", "cut=320"}) expect_failed_fetch(qb, feed, fault, mocks::parse_fault(fault));
  qb.tracker.stop();
  qb.post("rss/refreshItem", {{"itemPath", feed.path}}).required();
  c.until_is("hasError, with the port closed", [&] { return qb.item(feed.path)["hasError"]; }, true);
  EXPECT_IS(qb.titles(feed), Strings{"Kept"});
}

CASE("qbittorrent/fetching/not-a-feed", "QB-FETCH-6") {
  Qbit qb(c);
  const Feed feed = qb.add_feed({"Kept"});
  for (const std::string body : {"<!DOCTYPE html><html><head><title>Sign in</title></head><body></body></html>",
                                 R"(<?xml version="1.0"?><error code="100" description="Incorrect user credentials"/>)",
                                 R"({"error": "slow down"})", ""}) {
    expect_failed_fetch(qb, feed, body, [=](mocks::Reply& reply) { reply.body = body; });
  }
}

CASE("qbittorrent/fetching/redirects", "QB-FETCH-7") {
  Qbit qb(c);
  for (const int status : {301, 302, 303, 307, 308}) {
    const Feed real = qb.new_feed("", {std::to_string(status)});
    const Feed feed = qb.new_feed();
    qb.tracker.serve(feed.route, mocks::redirect(status == 302 ? real.route : real.url, status));
    EXPECT_IS(qb.titles(qb.add(feed)), Strings{std::to_string(status)});
  }
}

CASE("qbittorrent/fetching/framing", "QB-FETCH-7") {
  Qbit qb(c);
  const Feed until_close = qb.new_feed("", {"Until the close"});
  qb.tracker.spoil(until_close.route, [](mocks::Reply& reply) { reply.announce_length = false; });
  EXPECT_IS(qb.titles(qb.add(until_close)), Strings{"Until the close"});
  const Feed chunked = qb.new_feed("", {"Вьюга in chunks"});
  qb.tracker.spoil(chunked.route, [](mocks::Reply& reply) {
    std::string chunks;
    for (const char byte : reply.body) chunks += std::string("1\r\n") + byte + "\r\n";
    reply = {.headers = {{"Transfer-Encoding", "chunked"}}, .body = chunks + "0\r\n\r\n", .announce_length = false};
  });
  EXPECT_IS(qb.titles(qb.add(chunked)), Strings{"Вьюга in chunks"});
}

CASE("qbittorrent/fetching/gzip", "QB-FETCH-8") {
  Qbit qb(c);
  qb.tracker.observe([](const mocks::Request& request, mocks::Reply& reply) {
    if (mocks::contains(request.header("Accept-Encoding"), "gzip")) mocks::parse_fault("gzip")(reply);
  });
  EXPECT_IS(qb.titles(qb.add_feed({"Packed"})), Strings{"Packed"});
}

CASE("qbittorrent/fetching/stale-last-build-date", "QB-FETCH-9") {
  Qbit qb(c);
  const std::string built = "<lastBuildDate>Mon, 21 Sep 2026 14:13:20 +0000</lastBuildDate>";
  const std::string first = mocks::item_xml(qb.tracker.release("First"));
  const Feed feed = qb.add_document(mocks::rss_document(built + first));
  qb.serve(feed, mocks::rss_document(built + mocks::item_xml(qb.tracker.release("Second")) + first));
  qb.refresh(feed);
  c.answer(qb.titles(feed) == Strings{"First", "Second"});
}

CASE("qbittorrent/fetching/conditional-requests", "QB-FETCH-10") {
  Qbit qb(c);
  qb.tracker.observe([](const mocks::Request& request, mocks::Reply& reply) {
    if (request.header("If-None-Match") == "\"v1\"") reply = {.status = 304, .announce_length = false};
    reply.headers.emplace_back("ETag", "\"v1\"");
  });
  const Feed feed = qb.add_feed({"Kept"});
  qb.refresh(feed);
  EXPECT_IS(qb.titles(feed), Strings{"Kept"});
  c.answer(qb.tracker.requests(feed.route).back().status == 304 && qb.item(feed.path)["hasError"] == false);
}

}  // namespace
}  // namespace conform
