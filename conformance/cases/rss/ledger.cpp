#include "conformance/cases/support/downloader.hpp"

namespace conform {
namespace {

// A feed with a rule that has taken its one release.
Feed feed_with_a_take(Native& rss, const Release& release) {
  Feed feed = rss.add_releases({release});
  rss.watch(feed);
  rss.await_taken(feed, release.title);
  return feed;
}

CASE("rss/ledger/same-link-under-a-new-guid", "RSS-TAKE-17", "adds") {
  Native rss(c);
  Release release = rss.tracker.release("Vexmoor.S01E01");
  const Feed feed = feed_with_a_take(rss, release);
  release.guid += "-again";
  rss.tracker.publish(feed.route, release);
  rss.settle(feed);
  const Feed other = rss.add_releases({release});
  rss.watch(other, {}, "other");
  rss.settle(other);
  EXPECT_IS(rss.tracker.count(release.path), 1);
}

CASE("rss/ledger/same-guid-with-a-new-link", "RSS-TAKE-17", "adds") {
  Native rss(c);
  const Release first = rss.tracker.release("Vexmoor.S01E01");
  const Feed feed = feed_with_a_take(rss, first);
  Release relinked = rss.tracker.release("Vexmoor.S01E01 relinked");
  relinked.guid = first.guid;
  rss.tracker.list(feed.route, {relinked});
  rss.expect_delivered(feed, {first.title});
  c.api().del(feed.api()).required();
  rss.expect_delivered(rss.add(feed), {first.title});
}

CASE("rss/ledger/outlives-the-feed", "RSS-TAKE-18", "adds") {
  Native rss(c);
  const Release release = rss.tracker.release("Vexmoor.S01E01");
  const Feed feed = feed_with_a_take(rss, release);
  c.api().del(feed.api()).required();
  rss.publish(feed, "Vexmoor.S01E02");
  rss.expect_delivered(rss.add(feed), {release.title, "Vexmoor.S01E02"});
  EXPECT_IS(rss.tracker.count(release.path), 1);
}

CASE("rss/ledger/outlives-a-restart", "RSS-TAKE-18", "own-server") {
  Native rss(c);
  const Release release = rss.tracker.release("Vexmoor.S01E01");
  const Feed feed = feed_with_a_take(rss, release);
  c.api().del(feed.api()).required();
  c.server().restart();
  const Feed again = rss.add(feed);
  rss.watch(again, {}, "again");
  rss.settle(again);
  EXPECT_IS(rss.tracker.count(release.path), 1);
}

CASE("rss/ledger/two-fetches-end-together", "RSS-TAKE-19", "adds") {
  Native rss(c);
  const Release release = rss.tracker.release("Vexmoor.S01E01");
  const mocks::Gate gate;
  Strings urls;
  std::vector<mocks::Tracker*> hosts;
  for (int feed = 0; feed < 2; ++feed) {
    auto* host = hosts.emplace_back(&c.mock<mocks::Tracker>());
    host->publish("/" + c.tag(), release);
    host->spoil("*", [gate](mocks::Reply& reply) { reply.gate = gate; });
    c.api().post("/api/rss/feeds", {{"url", urls.emplace_back(host->url("/" + c.tag()))}}).required();
  }
  const Feed marked = rss.new_feed();
  rss.watch(marked, {{"affectedFeeds", urls}});
  // Hosts that share an address may be polled one after the other.
  const int at_once = hosts[0]->host() == hosts[1]->host() ? 1 : 2;
  c.until("the fetches begin", [&] { return hosts[0]->in_flight() + hosts[1]->in_flight() >= at_once; });
  gate.open();
  rss.expect_delivered(rss.add(marked), {release.title});
  EXPECT_IS(rss.tracker.count(release.path), 1);
}

CASE("rss/ledger/guid-counts-across-feeds", "RSS-TAKE-20", "adds") {
  Native rss(c);
  const Release first = rss.tracker.release("Vexmoor.S01E01");
  feed_with_a_take(rss, first);
  Release unrelated = rss.tracker.release("Vexmoor.S09E09");
  unrelated.guid = first.guid;
  const Feed other = rss.add_releases({unrelated});
  rss.watch(other, {}, "other");
  rss.settle(other);
  c.answer(!Json(rss.delivered()).includes(unrelated.title));
}

CASE("rss/by-hand/download", "RSS-HAND-1", "adds") {
  Native rss(c);
  const Release release = rss.tracker.release("Vexmoor " + c.tag());
  const Feed feed = rss.add_releases({release, rss.tracker.release("Quillhaven")});
  EXPECT_STATUS(rss.download(feed, release.guid), 200);
  EXPECT_HAS(rss.await_taken(feed, release.title)["taken"], {{"rule", "(manual)"}, {"outcome", "added"}});
  EXPECT_HAS(rss.await_activity(release.title, "(manual)"), {{"action", "rss_add"}, {"outcome", "applied"}});
  Release republished = release;
  republished.guid += "-again";
  rss.tracker.publish(feed.route, republished);
  rss.watch(feed);
  rss.expect_delivered(feed, {release.title});
  EXPECT_IS(rss.tracker.count(release.path), 1);
}

CASE("rss/by-hand/options", "RSS-HAND-1", "adds") {
  Native rss(c);
  const Release plain = rss.tracker.release("In the category's folder");
  const Release placed = rss.tracker.release("In a folder of its own");
  const Feed feed = rss.add_releases({plain, placed});
  const Json options = {{"category", rss.add_category("tv")}};
  rss.download(feed, plain.guid, options).required();
  rss.download(feed, placed.guid, options.merged({{"save_path", c.folder("own")}, {"paused", true}})).required();
  EXPECT_IS(save_path_of(rss.await_delivery(plain)), c.folder("tv"));
  EXPECT_IS(save_path_of(rss.await_delivery(placed)), c.folder("own"));
  EXPECT_IS(details_of(rss.await_delivery(placed))["category"], c.name("tv"));
  c.until("the torrent is paused", [&] { return is_paused(rss.await_delivery(placed)); });
}

CASE("rss/by-hand/goes-past-the-ledger", "RSS-HAND-2", "adds") {
  Native rss(c);
  const Release release = rss.tracker.release("Vexmoor.S01E01");
  const Feed feed = feed_with_a_take(rss, release);
  // The tracker has mended the torrent behind the same link.
  const Release mended = rss.tracker.release("Vexmoor.S01E01 mended");
  rss.tracker.serve(release.path, mocks::torrent_reply(mended.torrent));
  EXPECT_STATUS(rss.download(feed, release.guid), 200);
  rss.await_delivery(mended);
  EXPECT_IS(rss.article(feed, release.title)["taken"]["rule"], "(manual)");
}

CASE("rss/by-hand/answer", "RSS-HAND-3", "adds") {
  Native rss(c);
  const Release release = rss.tracker.release("Vexmoor.S01E01");
  const Feed feed = rss.add_releases({release});
  for (const bool already : {false, true}) {
    EXPECT_HAS(rss.download(feed, release.guid).json(),
               {{"info_hash", release.torrent.info_hash}, {"already", already}});
  }
}

CASE("rss/by-hand/refusals", "RSS-HAND-4", "adds") {
  Native rss(c);
  const Release down = rss.tracker.release("Down");
  const Release page = rss.tracker.release("Page");
  rss.tracker.spoil(down.path, "status=503");
  rss.tracker.serve(page.path, mocks::typed("text/html", "<html>Sign in</html>"));
  const Feed feed = rss.add_releases({down, page, {"No link", c.name("no-link")}});
  EXPECT_STATUS(c.api().post(feed.api("/download"), Json::object()), 400);
  for (const char* word : {"unknown", "no-link"}) EXPECT_STATUS(rss.download(feed, c.name(word)), 400) << word;
  for (const Release& release : {down, page}) {
    EXPECT_STATUS(rss.download(feed, release.guid), 502) << release.title;
    EXPECT_HAS(rss.article(feed, release.title), {{"taken", nullptr}, {"read", false}});
  }
}

}  // namespace
}  // namespace conform
