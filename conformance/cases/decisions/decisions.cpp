#include "conformance/cases/safety/support.hpp"

namespace conform {
namespace {

// A rule with these fields on an empty feed.
struct Watched {
  Watched(Case& c, const Json& fields) : native(c), feed(native.add_feed()), rule(native.watch(feed, fields)) {}

  // In one poll.
  std::vector<Release> offer(const Strings& titles) {
    std::vector<Release> releases;
    for (const std::string& title : titles) releases.push_back(native.publish(feed, title));
    native.refresh(feed);
    return releases;
  }
  Release release(const std::string& title, std::string extra) {
    Release made = native.tracker.release(title);
    made.extra = std::move(extra);
    return made;
  }
  void list(const std::vector<Release>& releases) {
    native.tracker.list(feed.route, releases);
    native.refresh(feed);
  }

  Native native;
  Feed feed;
  std::string rule;
};

std::string swarm_xml(int seeders, const std::string& factor) {
  return R"(<torznab:attr name="seeders" value=")" + std::to_string(seeders) +
         R"("/><torznab:attr name="downloadvolumefactor" value=")" + factor + R"("/>)";
}

Json why_of(Case& c, const std::string& text) { return c.api().get("/api/v1/why", {{"q", text}}).json(); }

const Strings three_qualities{"2160p", "1080p", "720p"};

CASE("decisions/fields/kept-cleared-and-checked", "DEC-FIELDS-1") {
  Native native(c);
  const std::string name = c.name("rule");
  native.save_rule(name, {{"minSize", "1 MB"}, {"qualities", three_qualities}}).required();
  native.save_rule(name, {{"mustContain", "vexmoor"}}).required();
  EXPECT_HAS(native.rule(name), {{"minSize", 1 << 20}, {"qualities", three_qualities}});
  native.save_rule(name, Json::object().with("minSize", nullptr)).required();
  EXPECT_FALSE(native.rule(name)["minSize"].exists());
  const Response refused = native.save_rule(name, {{"upgradeUntil", "480p"}});
  EXPECT_STATUS(refused, 400);
  EXPECT_HAS(refused.body, "upgradeUntil");
}

CASE("decisions/filter/every-field", "DEC-FILTER-1", "adds") {
  Watched one(c, {{"maxSize", "2 GB"},
                  {"minSeeders", 5},
                  {"freeleechOnly", true},
                  {"descriptionExcludes", "hardsub"},
                  {"resolutions", Strings{"1080p"}},
                  {"sources", Strings{"webdl"}},
                  {"excludedGroups", Strings{"lumo"}}});
  const std::string good = swarm_xml(5, "0");
  one.list({one.release("Vexmoor.S01E01.1080p.WEB-DL-KUMO", good),
            one.release("Vexmoor.S01E02.1080p.WEB-DL-KUMO", good + "<size>3 GB</size>"),
            one.release("Vexmoor.S01E03.1080p.WEB-DL-KUMO", swarm_xml(4, "0")),
            one.release("Vexmoor.S01E04.1080p.WEB-DL-KUMO", swarm_xml(5, "1")),
            one.release("Vexmoor.S01E05.1080p.WEB-DL-KUMO", good + "<description>With HardSubs</description>"),
            one.release("Vexmoor.S01E06.720p.WEB-DL-KUMO", good), one.release("Vexmoor.S01E07.1080p.HDTV-KUMO", good),
            one.release("Vexmoor.S01E08.1080p.WEB-DL-LUMO", good)});
  one.native.expect_delivered(one.feed, {"Vexmoor.S01E01.1080p.WEB-DL-KUMO"});
}

CASE("decisions/filter/freeleech-that-begins-later", "DEC-FILTER-2", "adds") {
  Watched one(c, {{"freeleechOnly", true}});
  Release release = one.release("Vexmoor.S01E01", swarm_xml(5, "1"));
  one.list({release});
  one.native.expect_delivered(one.feed, {});
  release.extra = swarm_xml(5, "0");
  one.list({release});
  one.native.expect_delivered(one.feed, {release.title});
}

CASE("decisions/feeds/all-feeds", "DEC-FEEDS-1", "adds own-server") {
  Watched one(c, {{"allFeeds", true}});
  one.native.expect_delivered(one.native.add_feed({"Vexmoor.S01E01"}), {"Vexmoor.S01E01"});
}

CASE("decisions/anime/numbers-are-episodes", "DEC-ANIME-1", "adds") {
  Watched one(c, {{"animeNumbering", true},
                  {"animeSeason", 2},
                  {"animeOffset", -12},
                  {"episodeFilter", "S02E02-"},
                  {"smartFilter", true}});
  one.offer({"[Kumo] Vexmoor - 13", "[Kumo] Vexmoor - 14", "[Lumo] Vexmoor - 14", "Vexmoor.S02E02.WEB"});
  one.native.expect_delivered(one.feed, {"[Kumo] Vexmoor - 14"});
  EXPECT_IS(one.native.rule(one.rule)["previouslyMatchedEpisodes"], Strings{"S02E02"});
}

CASE("decisions/path/filled-from-the-title", "DEC-PATH-1", "adds") {
  const std::string root = c.folder("shows");
  Watched one(c, {{"savePath", root + "/{title}/{year}/Season {season}"}});
  const auto releases = one.offer({"Vexmoor.2024.S02E01", "../../Vexmoor 2024 S03E01"});
  EXPECT_IS(one.native.await_delivery(releases[0]).details["save_path"], root + "/Vexmoor/2024/Season 2");
  EXPECT_IS(one.native.await_delivery(releases[1]).details["save_path"], root + "/_ _Vexmoor/2024/Season 3");
}

CASE("decisions/path/of-a-category", "DEC-PATH-1", "adds") {
  const std::string root = c.folder("shows"), category = c.name("tv");
  c.api().post("/api/categories", {{"name", category}, {"save_path", root + "/{title}"}}).required();
  Watched one(c, {{"assignedCategory", category}});
  EXPECT_IS(one.native.await_delivery(one.offer({"Vexmoor.S02E01"})[0]).details["save_path"], root + "/Vexmoor");
}

CASE("decisions/quality/best-of-one-poll", "DEC-QUALITY-1", "adds") {
  Watched one(c, {{"qualities", three_qualities}, {"upgradeUntil", "2160p"}});
  one.offer({"Vexmoor.S01E01.720p", "Vexmoor.S01E01.1080p", "Vexmoor.S01E01.480p", "Vexmoor.S01E02.720p"});
  one.native.expect_delivered(one.feed, {"Vexmoor.S01E01.1080p", "Vexmoor.S01E02.720p"});
}

CASE("decisions/quality/waits-across-a-restart", "DEC-QUALITY-2", "adds clock") {
  c.configure({{"rss.max_articles", 1}});
  Watched one(c, {{"qualities", three_qualities}, {"qualityWaitMinutes", 60}});
  const auto beaten = one.offer({"Vexmoor.S01E01.720p", "Vexmoor.S01E02.720p"});
  one.offer({"Vexmoor.S01E02.2160p"});
  restart_later(c, 50min);
  one.offer({"Vexmoor.S01E01.1080p"});
  one.list({});
  one.native.expect_delivered(one.feed, {"Vexmoor.S01E02.2160p"});
  restart_later(c, 61min);
  one.native.expect_delivered(one.feed, {"Vexmoor.S01E01.1080p", "Vexmoor.S01E02.2160p"});
  for (const Release& release : beaten) EXPECT_IS(one.native.tracker.count(release.path), 0);
}

CASE("decisions/quality/upgrades-to-the-cut-off", "DEC-QUALITY-3", "adds") {
  Watched one(c, {{"qualities", three_qualities}, {"upgradeUntil", "1080p"}});
  for (const char* title : {"Vexmoor.S01E01.720p", "Vexmoor.S01E01.1080p", "Vexmoor.S01E01.2160p"}) one.offer({title});
  one.native.expect_delivered(one.feed, {"Vexmoor.S01E01.720p", "Vexmoor.S01E01.1080p"});
}

CASE("decisions/program/waits-in-review", "DEC-PROGRAM-1", "adds own-server") {
  Watched one(c, {{"smartFilter", true}});
  const Release fake = one.native.publish(one.feed, "Vexmoor.S01E01.1080p.WEB");
  const mocks::Torrent program = mocks::make_torrent(fake.title + ".mkv.lnk");
  one.native.tracker.serve(fake.path, mocks::torrent_reply(program));
  one.native.await_delivery(one.offer({"Vexmoor.S01E01.720p.WEB"})[0]);
  EXPECT_IS(c.deliveries().size(), 1);
  EXPECT_HAS(review_of(c).at(0)["reason"], ".mkv.lnk");
  EXPECT_HAS(why_of(c, fake.title)["items"].find("title", fake.title), {{"stage", "review"}});
  EXPECT_STATUS(c.api().post(grab_api("review", review_of(c).at(0), "/dismiss")), 200);
}

CASE("decisions/why/every-stage", "DEC-WHY-1", "adds own-server") {
  Watched one(c, {{"qualities", Strings{"1080p", "720p"}}, {"qualityWaitMinutes", 60}});
  one.native.await_delivery(
      one.offer({"Vexmoor.S01E01.1080p", "Vexmoor.1x01.720p", "Vexmoor.S01E02.720p", "Vexmoor.S01E03.480p"})[0]);
  const Json first = why_of(c, "vexmoor s01e01")["items"];
  EXPECT_HAS(first.find("title", "Vexmoor.S01E01.1080p"), {{"stage", "delivered"}, {"rule", one.rule}});
  EXPECT_SHAPE(first.find("title", "Vexmoor.S01E01.1080p")["delivery"],
               {{"client", "string"}, {"path", "string"}, {"at", "number"}});
  EXPECT_HAS(first.find("title", "Vexmoor.1x01.720p"),
             {{"stage", "duplicate"}, {"duplicate_of", "Vexmoor.S01E01.1080p"}});
  EXPECT_IS(why_of(c, "Vexmoor.S01E02")["items"].at(0)["stage"], "waiting");
  EXPECT_HAS(why_of(c, "Vexmoor.S01E03")["items"].at(0)["rejections"].at(0),
             {{"rule", one.rule}, {"field", "qualities"}, {"wanted", "1080p or 720p"}, {"got", "480p"}});
  EXPECT_STATUS(c.api().get("/api/v1/why"), 400);
  EXPECT_STATUS(c.anonymous().get("/api/v1/why", {{"q", "vexmoor"}}), 401);
}

CASE("decisions/why/never-seen", "DEC-WHY-2", "own-server") {
  Native native(c);
  const Feed failing = native.add_feed();
  native.add_feed({"Vexmoor.S01E01"});
  native.tracker.spoil(failing.route, "status=503");
  native.refresh(failing);
  const Json why = why_of(c, "Vexmoor.S01E02");
  EXPECT_IS(why["total"], 0);
  EXPECT_IS(why["failing_sources"].pluck("name"), Strings{failing.path});
  EXPECT_HAS(why["failing_sources"].at(0)["error"], "503");
}

CASE("decisions/why/subscription-items", "DEC-WHY-3", "own-server") {
  Native native(c);
  const Feed feed = native.new_feed("", {"Vexmoor.S01E01.720p", "Vexmoor.S01E01.1080p"});
  c.api()
      .post("/api/v1/subscriptions", {{"name", c.name("shows")},
                                      {"kind", "feed"},
                                      {"url", feed.url},
                                      {"mode", "review"},
                                      {"backlog", Json::object().with("mode", "review_all")},
                                      {"filters", Json::object().with("resolutions", Strings{"1080p"})}})
      .required();
  c.until_is("both items are known", [&] { return why_of(c, "vexmoor")["total"]; }, 2);
  EXPECT_HAS(why_of(c, "vexmoor 720p")["items"].at(0)["rejections"].at(0),
             {{"field", "resolutions"}, {"wanted", "1080p"}, {"got", "720p"}});
  EXPECT_IS(why_of(c, "vexmoor 1080p")["items"].at(0)["stage"], "review");
}

CASE("decisions/replay/gained-and-lost", "DEC-REPLAY-1", "adds") {
  Watched one(c, {{"mustContain", "vexmoor 720p"}, {"smartFilter", true}});
  one.native.await_delivery(one.offer({"Vexmoor.S01E01.720p", "Vexmoor.S01E01.1080p", "Vexmoor.S01E02.1080p"})[0]);
  const Json saved = one.native.rule(one.rule), draft = saved.with("mustContain", "vexmoor 1080p");
  const Json replay = c.api().post("/api/v1/replay", draft).json();
  EXPECT_IS(replay["gained"].pluck("title"), (Strings{"Vexmoor.S01E01.1080p", "Vexmoor.S01E02.1080p"}));
  EXPECT_IS(replay["lost"].pluck("title"), Strings{"Vexmoor.S01E01.720p"});
  EXPECT_IS(replay["lost"].at(0)["rejection"]["field"], "mustContain");
  EXPECT_IS(replay["on_save"].pluck("title"), Strings{"Vexmoor.S01E02.1080p"});
  EXPECT_IS(one.native.rule(one.rule), saved);
  one.native.expect_delivered(one.feed, {"Vexmoor.S01E01.720p"});
  one.native.save_rule(one.rule, draft).required();
  one.native.expect_delivered(one.feed, {"Vexmoor.S01E01.720p", "Vexmoor.S01E02.1080p"});
}

}  // namespace
}  // namespace conform
