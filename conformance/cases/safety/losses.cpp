#include "conformance/cases/safety/support.hpp"

namespace conform {
namespace {

CASE("safety/loss/no-category-means-the-default-place", "SAFE-LOSS-1", "own-server") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  qb.watch(feed, {{"mustContain", "e01"}, {"assignedCategory", ""}}, "none");
  qb.watch(feed, {{"mustContain", "e02"}, {"assignedCategory", c.name("unknown")}}, "unknown");
  for (const std::string& title : episode_titles(1, 2)) qb.publish(feed, title);
  qb.expect_delivered(feed, episode_titles(1, 2));
}

CASE("safety/loss/a-bad-item-is-refused-for-good", "SAFE-LOSS-2", "native-api outbox") {
  Native native(c);
  const Feed feed = native.add_feed();
  native.watch(feed);
  native.tracker.publish(feed.route, Release{.title = episode_title(1), .guid = "no-link"});
  native.tracker.publish(feed.route,
                         Release{.title = episode_title(2), .guid = "ftp", .url = "ftp://127.0.0.1:1/a.torrent"});
  native.refresh(feed);
  for (const std::string& title : episode_titles(1, 2)) {
    EXPECT_HAS(native.await_taken(feed, title)["taken"]["outcome"], "refused");
  }
  EXPECT_IS(outbox_of(c), Json::list());
}

CASE("safety/loss/an-unwritable-folder-only-delays", "SAFE-LOSS-3", "watch-folder outbox") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  const std::string obstacle = c.folder("blocked");
  mocks::write_file(obstacle, "a file where the folder should be");
  qb.watch(feed, {{"savePath", obstacle + "/below"}});
  qb.publish(feed, episode_title(1));
  qb.refresh(feed);
  const Json grab = await_failure(c, episode_title(1));
  EXPECT_HAS(grab["reason"], obstacle);
  std::remove(obstacle.c_str());
  EXPECT_STATUS(c.api().post(grab_api("outbox", grab, "/retry")), 200);
  qb.expect_delivered(feed, {episode_title(1)});
  EXPECT_IS(mocks::files_below(obstacle).size(), 1);
}

CASE("safety/loss/a-failed-link-is-tried-again", "SAFE-LOSS-4") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  qb.watch(feed);
  const Strings faults{"status=503", "status=404", "reset", "cut=20"};
  for (int number = 1; number <= 4; ++number) {
    qb.tracker.spoil(qb.publish(feed, episode_title(number)).path, faults[number - 1]);
  }
  qb.expect_delivered(feed, {});
  for (const Release& release : qb.tracker.releases()) qb.tracker.heal(release.path);
  qb.expect_delivered(feed, episode_titles(1, 4));
}

// The corpus's reported case 38-failure-keeps-episode-open.
CASE("safety/loss/a-failed-episode-stays-open-after-it-leaves-the-feed", "SAFE-LOSS-4 SAFE-LOSS-5") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  const std::string rule = qb.watch(feed, {{"smartFilter", true}});
  const Release release = qb.publish(feed, episode_title(5));
  qb.tracker.spoil(release.path, "status=503");
  for (int polls = 0; polls < 2; ++polls) qb.settle(feed);
  EXPECT_IS(qb.rule(rule)["previouslyMatchedEpisodes"], Json::list());
  qb.tracker.list(feed.route, {});
  qb.settle(feed);
  qb.tracker.heal(release.path);
  Taker(qb).expect(feed, {release.title});
}

CASE("safety/loss/a-grab-outlives-its-article-and-retries-by-itself", "SAFE-LOSS-4", "clock") {
  c.configure({{"rss.max_articles", 1}});
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  qb.watch(feed);
  const Release release = qb.publish(feed, episode_title(1));
  qb.tracker.spoil(release.path, "status=503");
  qb.refresh(feed);
  qb.tracker.list(feed.route, {qb.tracker.release("Quillhaven.S01E01")});
  qb.refresh(feed);
  EXPECT_LACKS(qb.titles(feed), release.title);
  qb.tracker.spoil(feed.route, "status=500");
  c.server().stop();
  qb.tracker.heal(release.path);
  restart_later(c, 2h);
  qb.await_delivery(release);
}

CASE("safety/loss/after-seven-days-a-failing-link-waits-in-review", "SAFE-LOSS-6", "clock outbox review") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  qb.watch(feed);
  const Release release = qb.publish(feed, episode_title(1));
  qb.tracker.spoil(release.path, "status=503");
  qb.refresh(feed);
  const auto attempts = await_failure(c, release.title)["attempts"].integer();
  restart_later(c, 6 * 24h);
  c.until("a further attempt", [&] { return outbox_of(c).at(0)["attempts"].integer() > attempts; });
  EXPECT_IS(review_of(c), Json::list());
  restart_later(c, 7 * 24h + 1h);
  c.until("it moves to review", [&] { return review_of(c).size() == 1; });
  EXPECT_HAS(review_of(c).at(0)["reason"], "503");
  qb.tracker.heal(release.path);
  EXPECT_STATUS(c.api().post(grab_api("review", review_of(c).at(0), "/queue")), 200);
  qb.await_delivery(release);
}

CASE("safety/loss/two-feeds-may-share-a-guid", "SAFE-LOSS-7") {
  Qbit qb(c);
  for (int number = 1; number <= 2; ++number) {
    const Feed feed = qb.add_feed();
    qb.watch(feed, {}, "rule" + std::to_string(number));
    Release release = qb.tracker.release(episode_title(number));
    release.guid = c.name("1234");
    qb.tracker.publish(feed.route, release);
    qb.expect_delivered(feed, episode_titles(1, number));
  }
}

// The corpus's reported case 37-feed-longer-than-store.
CASE("safety/loss/articles-beyond-the-limit-are-judged-once", "SAFE-LOSS-8 SAFE-ONCE-1", "own-server") {
  c.configure({{"rss.max_articles", 5}});
  Qbit qb(c);
  Taker taker(qb);
  const Feed feed = qb.add_feed();
  qb.watch(feed);
  for (const std::string& title : episode_titles(1, 8)) {
    Release undated = qb.tracker.release(title);
    undated.date = 0;
    qb.tracker.publish(feed.route, undated);
  }
  const Feed other = qb.add_feed();  // for the markers, which would not fit into the first
  for (int polls = 0; polls < 3; ++polls) {
    qb.refresh(feed);
    taker.expect(other, episode_titles(1, 8));
    c.server().restart();
  }
}

CASE("safety/loss/the-smart-filter-tells-series-apart", "SAFE-LOSS-9") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  qb.watch(feed, {{"mustContain", "vexmoor|quillhaven"}, {"smartFilter", true}});
  qb.publish(feed, "Vexmoor.S01E05.1080p");
  qb.expect_delivered(feed, {"Vexmoor.S01E05.1080p"});
  for (const char* title : {"[Lumo] VEXMOOR (2026) - S01E05 720p", "Quillhaven.S01E05.1080p"}) qb.publish(feed, title);
  qb.expect_delivered(feed, {"Vexmoor.S01E05.1080p", "Quillhaven.S01E05.1080p"});
}

CASE("safety/loss/a-stated-size-beats-the-enclosure-length", "SAFE-LOSS-10", "native-api") {
  Native native(c);
  Release release = native.tracker.release(episode_title(1));
  release.size = 21000;
  release.extra = R"(<torznab:attr name="size" value="1610612736"/>)";
  EXPECT_IS(native.article(native.add_releases({release}), release.title)["size"], 1610612736);
}

CASE("safety/loss/a-poster-is-not-the-download", "SAFE-LOSS-11") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  qb.watch(feed);
  Release release = qb.tracker.release(episode_title(1));
  release.link = std::exchange(release.url, "");
  release.extra = "<enclosure url=\"" + qb.tracker.url("/poster.jpg") + R"(" length="9" type="image/jpeg"/>)";
  qb.tracker.publish(feed.route, release);
  qb.expect_delivered(feed, {release.title});
  EXPECT_IS(qb.tracker.count("/poster.jpg"), 0);
}

CASE("safety/loss/a-save-without-tags-keeps-them", "SAFE-LOSS-12") {
  Qbit qb(c);
  const Strings tags{c.name("red")};
  qb.save_rule(c.name("rule"), {{"enabled", false}, {"torrentParams", {{"tags", tags}}}}).required();
  if (!qb.rule(c.name("rule"))["torrentParams"].exists()) throw Unsupported("tags on rules");
  qb.save_rule(c.name("rule"), {{"enabled", false}, {"mustContain", "edited"}}).required();
  EXPECT_HAS(qb.rule(c.name("rule")), {{"mustContain", "edited"}, {"torrentParams", {{"tags", tags}}}});
}

// The corpus's reported case 29-redirect-to-magnet.
CASE("safety/loss/a-link-may-redirect-to-a-magnet", "SAFE-LOSS-13") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  const std::string rule = qb.watch(feed);
  const Release release = qb.publish(feed, episode_title(1));
  qb.tracker.serve(release.path, mocks::redirect(release.torrent.magnet));
  qb.expect_delivered(feed, {release.title});
  if (c.has("watch-folder")) {
    const Strings files = mocks::files_below(c.folder("saved"), ".magnet");
    ASSERT_EQ(files.size(), 1U);
    EXPECT_IS(mocks::trim(mocks::read_file(files[0])), release.torrent.magnet);
  }
  if (c.has("native-api")) EXPECT_IS(Native(c).await_activity(release.title, rule)["outcome"], "applied");
  EXPECT_IS(qb.tracker.count(release.path), 1);
}

// The corpus's reported case 34-stale-validators.
CASE("safety/loss/new-items-count-under-old-validators", "SAFE-LOSS-14") {
  Qbit qb(c);
  const Feed feed = qb.new_feed();
  std::string items = mocks::item_xml(qb.tracker.release(episode_title(1)));
  const auto serve = [&] {
    mocks::Reply reply = mocks::feed_reply(
        mocks::rss_document("<lastBuildDate>" + mocks::rfc2822(1790000000) + "</lastBuildDate>" + items));
    reply.headers.emplace_back("ETag", "\"v1\"");
    qb.tracker.serve(feed.route, reply);
  };
  serve();
  qb.add(feed);
  qb.tracker.serve(feed.route, {.status = 304});
  qb.refresh(feed);
  EXPECT_IS(qb.tracker.requests(feed.route).back().header("If-None-Match"), "\"v1\"");
  EXPECT_IS(qb.item(feed.path)["hasError"], false);
  items.insert(0, mocks::item_xml(qb.tracker.release(episode_title(2))));
  serve();
  qb.refresh(feed);
  EXPECT_IS(qb.titles(feed), episode_titles(1, 2));
}

CASE("safety/loss/a-title-neither-leaves-its-folder-nor-replaces-a-file", "SAFE-LOSS-15", "watch-folder") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  const std::string folder = c.folder("outer") + "/inner";
  mocks::write_file(folder + "/Vexmoor.torrent", "the user's own");
  qb.watch(feed, {{"savePath", folder}});
  const Strings titles{"Vexmoor", "Vexmoor", "../Vexmoor", ".Vexmoor/../../x", "Vexmoor" + std::string(400, 'x')};
  for (const std::string& title : titles) qb.publish(feed, title);
  qb.expect_delivered(feed, titles);
  EXPECT_IS(mocks::read_file(folder + "/Vexmoor.torrent"), "the user's own");
  const Strings files = mocks::files_below(c.folder("outer"));
  EXPECT_IS(files.size(), titles.size() + 1);
  for (const std::string& file : files) EXPECT_IS(mocks::regex_replace(file, "/[^./][^/]*$", ""), folder);
}

}  // namespace
}  // namespace conform
