#include <algorithm>

#include "conformance/cases/support/downloader.hpp"

namespace conform {
namespace {

// Expects one attempt at the release to have failed for now, and to have left no mark.
void expect_failed_for_now(Native& rss, const Feed& feed, const Release& release, const std::string& rule) {
  EXPECT_IS(rss.await_activity(release.title, rule)["outcome"], "failed");
  EXPECT_HAS(rss.article(feed, release.title), {{"read", false}, {"taken", nullptr}});
  EXPECT_LACKS(rss.delivered(), release.title);
}

CASE("rss/taking/priority-then-name", "RSS-TAKE-1", "adds") {
  Native rss(c);
  const Feed feed = rss.add_feed();
  rss.watch(feed, {{"priority", 10}}, "a-ten");
  rss.watch(feed, {{"priority", 2}, {"mustContain", "1080p|720p"}}, "c-two");
  rss.watch(feed, {{"priority", 2}, {"mustContain", "1080p"}}, "b-two");
  rss.watch(feed, {{"priority", -1}, {"enabled", false}}, "disabled");
  rss.watch(rss.add_feed(), {{"priority", -1}}, "elsewhere");
  const Fields rows{{"Vexmoor.1080p", "b-two"}, {"Vexmoor.720p", "c-two"}, {"Vexmoor.480p", "a-ten"}};
  for (const auto& row : rows) rss.publish(feed, row.first);
  rss.refresh(feed);
  for (const auto& [title, rule] : rows) {
    EXPECT_IS(rss.await_taken(feed, title)["taken"]["rule"], c.name(rule)) << title;
  }
}

// The smart filter shows the order: it lets only the first copy through.
CASE("rss/taking/oldest-first", "RSS-TAKE-2", "adds") {
  Native rss(c);
  const auto shuffled_copies = [&](const std::string& episode) {
    const Release oldest = rss.tracker.release(episode + ".oldest");
    const Release middle = rss.tracker.release(episode + ".middle");
    return std::vector{middle, oldest, rss.tracker.release(episode + ".newest")};
  };
  const Feed feed = rss.add_releases(shuffled_copies("Vexmoor.S01E01"));
  rss.watch(feed, {{"smartFilter", true}});
  rss.expect_delivered(feed, {"Vexmoor.S01E01.oldest"});
  rss.tracker.list(feed.route, shuffled_copies("Vexmoor.S01E02"));
  rss.expect_delivered(feed, {"Vexmoor.S01E01.oldest", "Vexmoor.S01E02.oldest"});
}

CASE("rss/taking/whole-backlog", "RSS-TAKE-3", "own-server") {
  Native rss(c);
  const Feed feed = rss.add_feed(Strings(40, "Vexmoor"));
  rss.watch(feed);
  rss.settle(feed);
  rss.settle(feed);
  c.answer(rss.delivered().size() == 40);
}

CASE("rss/taking/trimmed-before-judged", "RSS-TAKE-4") {
  c.configure({{"rss.max_articles", 2}});
  Native rss(c);
  const Feed feed = rss.add_feed();
  rss.watch(feed);
  for (const char* title : {"Vexmoor.S01E01", "Filler one", "Filler two"}) rss.publish(feed, title);
  rss.settle(feed);
  c.answer(rss.delivered().empty());
}

CASE("rss/taking/category-folder", "RSS-TAKE-5", "adds") {
  Native rss(c);
  const Release release = rss.tracker.release("Vexmoor.S01E01");
  const Strings tags{c.name("blue"), c.name("red")};
  const Json options = {{"category", rss.add_category("tv")}, {"tags", tags}, {"stopped", true}};
  rss.watch(rss.add_releases({release}), Json::object().with("torrentParams", options));
  c.until("the torrent is paused", [&] { return is_paused(rss.await_delivery(release)); });
  const Delivery delivery = rss.await_delivery(release);
  EXPECT_IS(save_path_of(delivery), c.folder("tv"));
  EXPECT_HAS(details_of(delivery), {{"category", c.name("tv")}, {"tags", mocks::join(tags, ", ")}});
}

CASE("rss/taking/no-category-is-refused", "RSS-TAKE-6", "own-server") {
  Native rss(c);
  const Feed feed = rss.add_feed({"Vexmoor.S01E01"});
  rss.watch(feed, {{"assignedCategory", ""}});
  c.answer(rss.await_taken(feed, "Vexmoor.S01E01")["taken"]["outcome"].includes("refused: no save path"));
}

CASE("rss/taking/added", "RSS-TAKE-7", "adds") {
  Native rss(c);
  const Feed feed =
      rss.add_releases({rss.tracker.release("Vexmoor file"), rss.tracker.release("Vexmoor magnet").as_magnet()});
  const std::string rule = rss.watch(feed);
  for (const char* title : {"Vexmoor file", "Vexmoor magnet"}) {
    EXPECT_HAS(rss.await_taken(feed, title)["taken"], {{"rule", rule}, {"outcome", "added"}});
    EXPECT_HAS(rss.await_activity(title, rule), {{"action", "rss_add"}, {"outcome", "applied"}});
  }
}

CASE("rss/taking/already-in-the-client", "RSS-TAKE-8", "adds") {
  Native rss(c);
  const Release release = rss.tracker.release("Vexmoor.S01E01");
  Qbit(c).add_torrents({{"torrents", release.torrent.bytes, "a.torrent"}}).required();
  rss.await_delivery(release);
  const Feed feed = rss.add_releases({release});
  const std::string rule = rss.watch(feed, {{"smartFilter", true}});
  EXPECT_IS(rss.await_taken(feed, release.title)["taken"]["outcome"], "already");
  EXPECT_HAS(rss.await_activity(release.title, rule), {{"outcome", "skipped"}, {"detail", "already in this client"}});
  c.until_is("the history", [&] { return rss.rule(rule)["previouslyMatchedEpisodes"]; }, Strings{"S01E01"});
  EXPECT_IS(rss.delivered(), Strings{release.title});
}

CASE("rss/taking/refused-for-good", "RSS-TAKE-9", "adds") {
  Native rss(c);
  const std::string ftp = mocks::replace_all(rss.tracker.url("/a.torrent"), "http:", "ftp:");
  const std::vector<Release> releases{{"Vexmoor.S01E01 no link", c.name("1")},
                                      {"Vexmoor.S01E02 ftp", c.name("2"), ftp}};
  const Feed feed = rss.add_releases(releases);
  const std::string rule = rss.watch(feed);
  for (const Release& release : releases) {
    EXPECT_HAS(rss.await_taken(feed, release.title)["taken"]["outcome"], "refused: ");
    EXPECT_IS(rss.await_activity(release.title, rule)["outcome"], "failed");
    EXPECT_NE(rss.await_activity(release.title, rule)["detail"].str(), "");
  }
  rss.settle(feed);
  const Strings rows = c.api().get("/api/workflows/activity").json()["activity"].pluck("workflow_name").strings();
  EXPECT_IS(std::count(rows.begin(), rows.end(), "RSS: " + rule), 2) << "attempts, after another fetch";
}

CASE("rss/taking/tried-again", "RSS-TAKE-10", "adds") {
  Native rss(c);
  const auto sign_in_page = [](mocks::Reply& reply) { reply = mocks::typed("text/html", "<html>Sign in</html>"); };
  for (const mocks::Fault& fault : {mocks::parse_fault("status=503"), mocks::parse_fault("status=404"),
                                    mocks::parse_fault("reset"), mocks::Fault(sign_in_page)}) {
    const Release release = rss.tracker.release("Vexmoor " + std::to_string(rss.tracker.releases().size()));
    rss.tracker.spoil(release.path, fault);
    const Feed feed = rss.add_releases({release});
    expect_failed_for_now(rss, feed, release, rss.watch(feed, {}, release.guid));
    rss.tracker.heal(release.path);
    rss.refresh(feed);
    EXPECT_IS(rss.await_taken(feed, release.title)["taken"]["outcome"], "added");
  }
}

CASE("rss/taking/tried-only-while-kept", "RSS-TAKE-11") {
  c.configure({{"rss.max_articles", 1}});
  Native rss(c);
  const Release release = rss.tracker.release("Vexmoor.S01E01");
  rss.tracker.spoil(release.path, "status=503");
  const Feed feed = rss.add_releases({release});
  rss.await_activity(release.title, rss.watch(feed));
  rss.tracker.list(feed.route, {});
  rss.settle(feed);
  rss.tracker.heal(release.path);
  rss.settle(feed);
  rss.settle(feed);
  c.answer(rss.delivered().empty());
}

CASE("rss/taking/ten-mebibytes", "RSS-TAKE-12", "adds") {
  Native rss(c);
  const auto of_size = [&](const std::string& title, std::size_t size) {
    Release release = rss.tracker.release(title);
    rss.tracker.serve(release.path, mocks::torrent_reply(mocks::make_torrent(title, release.guid, size)));
    return release;
  };
  const Release over = of_size("Vexmoor one byte over", (10 << 20) + 1);
  const Release at_limit = of_size("Vexmoor at the limit", 10 << 20);
  const Feed feed = rss.add_releases({over, at_limit});
  const std::string rule = rss.watch(feed);
  EXPECT_IS(rss.await_activity(at_limit.title, rule)["outcome"], "applied");
  expect_failed_for_now(rss, feed, over, rule);
}

CASE("rss/taking/thirty-seconds", "RSS-TAKE-13", "clock") {
  c.server().set_clock(0s, slow_link_rate);
  Native rss(c);
  const Release in_time = rss.tracker.release("Vexmoor in time");
  const Release too_slow = rss.tracker.release("Vexmoor too slow");
  rss.tracker.spoil(in_time.path, taking(20s));
  rss.tracker.spoil(too_slow.path, taking(40s));
  const Feed feed = rss.add_releases({in_time, too_slow});
  const std::string rule = rss.watch(feed);
  EXPECT_IS(rss.await_activity(in_time.title, rule)["outcome"], "applied");
  expect_failed_for_now(rss, feed, too_slow, rule);
}

CASE("rss/taking/history-after-an-add", "RSS-TAKE-14", "adds") {
  Native rss(c);
  const Feed feed = rss.add_feed({"Vexmoor 1x05", "Vexmoor.2026.09.21"});
  const std::int64_t before = mocks::unix_now();
  const std::string rule = rss.watch(feed, {{"smartFilter", true}});
  c.until_is(
      "the history", [&] { return rss.rule(rule)["previouslyMatchedEpisodes"].sorted(); },
      Strings{"2026-09-21", "S01E05"});
  expect_time_since(before, unix_time_of(rss.rule(rule)["lastMatch"]));
}

CASE("rss/taking/no-history-without-an-add", "RSS-TAKE-14", "adds") {
  Native rss(c);
  const Release failing = rss.tracker.release("Vexmoor.S01E01");
  rss.tracker.spoil(failing.path, "status=503");
  const Feed feed = rss.add_releases({failing, {"Vexmoor.S01E02", c.name("no-link")}});
  const std::string rule = rss.watch(feed, {{"smartFilter", true}});
  for (const char* title : {"Vexmoor.S01E01", "Vexmoor.S01E02"}) rss.await_activity(title, rule);
  EXPECT_HAS(rss.rule(rule), {{"lastMatch", ""}, {"previouslyMatchedEpisodes", Json::list()}});
}

CASE("rss/taking/every-repack", "RSS-TAKE-15", "adds") {
  Native rss(c);
  const Strings titles{"Vexmoor.S01E05", "Vexmoor.S01E05.REPACK.a", "Vexmoor.S01E05.REPACK.b",
                       "Vexmoor.S01E05.PROPER.a", "Vexmoor.S01E05.PROPER.b"};
  const Feed feed = rss.add_feed(titles);
  rss.watch(feed, {{"smartFilter", true}});
  rss.expect_delivered(feed, titles);
}

CASE("rss/taking/times-and-hashes", "RSS-TAKE-16", "adds") {
  Native rss(c);
  const Feed feed = rss.add_feed();
  const std::string rule = rss.watch(feed);
  const std::int64_t before = mocks::unix_now();
  for (const char* title : {"Vexmoor first", "Vexmoor second"}) {
    const Release release = rss.publish(feed, title);
    rss.refresh(feed);
    for (const Json& record : {rss.await_taken(feed, title)["taken"], rss.await_activity(title, rule)}) {
      EXPECT_IS(record["info_hash"], release.torrent.info_hash);
      expect_time_since(before, record["at"].integer());
    }
  }
  const Json rows = c.api().get("/api/workflows/activity").json()["activity"];
  EXPECT_IS(rows.find("workflow_name", "RSS: " + rule)["torrent_name"], "Vexmoor second");
}

}  // namespace
}  // namespace conform
