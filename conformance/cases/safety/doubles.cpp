#include "conformance/cases/safety/support.hpp"

namespace conform {
namespace {

// A feed with a rule, whose first release has been delivered and then removed by the user.
struct OneTaken {
  explicit OneTaken(
      Case& c, const std::function<void(Release&)>& change = [](Release&) {})
      : qb(c), taker(qb), feed(qb.add_feed()), release(qb.tracker.release(episode_title(1))) {
    qb.watch(feed);
    change(release);
    qb.tracker.publish(feed.route, release);
    expect_no_more(feed);
  }
  void expect_no_more(const Feed& from) { taker.expect(from, {episode_title(1)}); }
  // The same file at another address.
  void rotate_link() {
    qb.tracker.serve("/rotated.torrent", mocks::torrent_reply(release.torrent));
    release.url = qb.tracker.url("/rotated.torrent?t=two");
  }

  Qbit qb;
  Taker taker;
  Feed feed;
  Release release;
};

// The corpus's reported case 35-link-rotates.
CASE("safety/once/a-known-guid-with-a-new-link", "SAFE-ONCE-1", "own-server") {
  OneTaken one(c);
  one.qb.restart();
  one.rotate_link();
  one.qb.tracker.list(one.feed.route, {one.release});
  one.expect_no_more(one.feed);
  EXPECT_IS(one.qb.tracker.count("/rotated.torrent"), 0);
}

CASE("safety/once/a-known-link-under-a-new-guid", "SAFE-ONCE-1") {
  OneTaken one(c);
  one.release.guid += "-again";
  one.qb.tracker.publish(one.feed.route, one.release);
  one.expect_no_more(one.feed);
}

CASE("safety/once/a-feed-that-is-deleted-and-added-again", "SAFE-ONCE-1") {
  OneTaken one(c);
  one.qb.post("rss/removeItem", {{"path", one.feed.path}}).required();
  one.qb.add(one.feed);
  one.expect_no_more(one.feed);
}

CASE("safety/once/no-guid-and-a-rotating-link", "SAFE-ONCE-2") {
  OneTaken one(c, [](Release& release) { release.guid.clear(); });
  one.rotate_link();
  one.qb.tracker.list(one.feed.route, {one.release});
  one.expect_no_more(one.feed);
  EXPECT_IS(one.qb.tracker.count("/rotated.torrent"), 0);
}

CASE("safety/once/the-same-file-under-a-new-guid-and-link", "SAFE-ONCE-3") {
  OneTaken one(c);
  one.rotate_link();
  one.release.guid += "-again";
  one.release.title = "Vexmoor.Renamed";
  one.qb.tracker.publish(one.feed.route, one.release);
  one.expect_no_more(one.feed);
}

std::string base32_of_hex(const std::string& hash) {
  std::string text;
  for (std::size_t at = 0; at < hash.size(); at += 5) {
    const unsigned long bits = std::stoul(hash.substr(at, 5), nullptr, 16);
    for (int shift = 15; shift >= 0; shift -= 5) text += "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"[(bits >> shift) & 31];
  }
  return text;
}

// The corpus's reported case 36-same-hash-two-feeds.
CASE("safety/once/one-hash-in-two-spellings-on-two-feeds", "SAFE-ONCE-3") {
  OneTaken one(c, [](Release& release) { release = release.as_magnet(); });
  const Feed second = one.qb.add_feed();
  const std::string rule = one.qb.watch(second, {{"affectedFeeds", Strings{one.feed.url, second.url}}});
  const Release again{.title = "Vexmoor.Other.Name",
                      .guid = "other",
                      .link = "magnet:?xt=urn:btih:" + base32_of_hex(one.release.torrent.info_hash)};
  one.qb.tracker.publish(second.route, again);
  one.expect_no_more(second);
  if (c.has("native-api")) EXPECT_IS(Native(c).await_activity(again.title, rule)["outcome"], "skipped");
}

CASE("safety/once/imported-episode-keys-hold-for-every-series", "SAFE-ONCE-4") {
  Qbit qb(c);
  qb.expect_matches({{"smartFilter", true}, {"previouslyMatchedEpisodes", Strings{"1x5", "2026.09.21"}}},
                    {"Vexmoor.S01E06", "Nightly.Quill.2026.09.22"},
                    {"Vexmoor.S01E05", "Quillhaven.1x05", "Nightly.Quill.2026.09.21"});
}

CASE("safety/once/proper-counts-as-a-whole-word", "SAFE-ONCE-5") {
  Qbit qb(c);
  qb.expect_matches({{"smartFilter", true}, {"previouslyMatchedEpisodes", Strings{"1x5", "S01E05"}}},
                    {"Vexmoor.S01E05.PROPER"}, {"Vexmoor.S01E05.Improper.Conduct", "Vexmoor.S01E05.Repackaged"});
}

CASE("safety/once/an-episode-on-its-way-holds-back-a-second-copy", "SAFE-ONCE-6") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  qb.watch(feed, {{"smartFilter", true}});
  const Release first = qb.publish(feed, "Vexmoor.S01E05.1080p");
  const mocks::Gate gate = qb.tracker.hold(first.path);
  qb.refresh(feed);
  c.until("the first copy is asked for", [&] { return qb.tracker.count(first.path) > 0; });
  auto& mirror = c.mock<mocks::Tracker>(c.tag());  // another host, so that nothing queues behind the held request
  const Release second = mirror.release("Vexmoor.S01E05.720p");
  const Feed other{c.name("other"), mirror.url("/other.xml"), "/other.xml"};
  Qbit at_mirror(c, &mirror);
  mirror.list(other.route, {});
  at_mirror.add(other);
  qb.watch(feed, {{"smartFilter", true},
                  {"affectedFeeds", Strings{feed.url, other.url}},
                  {"previouslyMatchedEpisodes", qb.rule(c.name("rule"))["previouslyMatchedEpisodes"]}});
  mirror.publish(other.route, second);
  at_mirror.refresh(other);
  gate.open();
  qb.expect_delivered(feed, {first.title});
  EXPECT_IS(mirror.count(second.path), 0);
}

CASE("safety/once/a-pattern-that-gives-up-takes-nothing", "SAFE-ONCE-7") {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  // The title ends in "cam", but a backtracking engine has 2^60 ways to try before it finds that out.
  qb.watch(feed, {{"useRegex", true}, {"mustNotContain", R"(^(?=v)(?:(\w+\s?)+\?|.*cam$))"}});
  qb.publish(feed, "Vexmoor" + std::string(60, 'a') + "!?cam");
  qb.publish(feed, "Vex.Vexmoor");
  qb.expect_delivered(feed, {"Vex.Vexmoor"});
}

}  // namespace
}  // namespace conform
