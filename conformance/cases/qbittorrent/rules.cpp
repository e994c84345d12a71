#include "conformance/cases/support/downloader.hpp"

namespace conform {
namespace {

Json full_rule(Case& c) {
  return {{"enabled", false},
          {"useRegex", true},
          {"mustContain", R"(^vexmoor\.s\d+)"},
          {"mustNotContain", "cam|hdts"},
          {"episodeFilter", "1x2;8-15;30-;"},
          {"smartFilter", true},
          {"previouslyMatchedEpisodes", Strings{"S01E01", "S01E02"}},
          {"affectedFeeds", Strings{c.tracker().url("/a.xml?k=1&l=2"), c.tracker().url("/b.xml")}},
          {"ignoreDays", 3},
          {"addPaused", true},
          {"assignedCategory", c.name("tv")},
          {"savePath", c.folder("shows")}};
}

CASE("qbittorrent/rules/round-trip", "QB-RULE-1") {
  Qbit qb(c);
  EXPECT_STATUS(qb.save_rule(c.name("rule"), full_rule(c).with("lastMatch", "21 Sep 2026 16:13:20 +0200")), 200);
  EXPECT_HAS(qb.rule(c.name("rule")), full_rule(c));
  EXPECT_IS(unix_time_of(qb.rule(c.name("rule"))["lastMatch"]), 1790000000);
}

CASE("qbittorrent/rules/defaults", "QB-RULE-2") {
  Qbit qb(c);
  EXPECT_STATUS(qb.save_rule(c.name("rule"), {{"fromALaterVersion", 1}}), 200);
  EXPECT_HAS(qb.rule(c.name("rule")), Json::parse(R"({
    "enabled": true, "useRegex": false, "smartFilter": false, "mustContain": "", "mustNotContain": "",
    "episodeFilter": "", "affectedFeeds": [], "previouslyMatchedEpisodes": [], "ignoreDays": 0, "lastMatch": "",
    "assignedCategory": "", "savePath": ""})"));
}

CASE("qbittorrent/rules/replace", "QB-RULE-3") {
  Qbit qb(c);
  qb.save_rule(c.name("rule"), full_rule(c)).required();
  EXPECT_STATUS(qb.save_rule(c.name("rule"), {{"enabled", false}, {"mustContain", "quillhaven"}}), 200);
  EXPECT_HAS(qb.rule(c.name("rule")), {{"mustContain", "quillhaven"},
                                       {"mustNotContain", ""},
                                       {"episodeFilter", ""},
                                       {"useRegex", false},
                                       {"affectedFeeds", Json::list()}});
}

CASE("qbittorrent/rules/rename", "QB-RULE-4") {
  Qbit qb(c);
  qb.save_rule(c.name("old"), full_rule(c)).required();
  EXPECT_STATUS(qb.post("rss/renameRule", {{"ruleName", c.name("old")}, {"newRuleName", c.name("new")}}), 200);
  EXPECT_HAS(qb.rule(c.name("new")), full_rule(c));
  EXPECT_FALSE(qb.rule(c.name("old")).exists());
}

CASE("qbittorrent/rules/rename-replaces-nothing", "QB-RULE-4") {
  Qbit qb(c);
  for (const char* word : {"one", "two"}) qb.save_rule(c.name(word), {{"mustContain", word}}).required();
  EXPECT_STATUS(qb.post("rss/renameRule", {{"ruleName", c.name("one")}, {"newRuleName", c.name("two")}}), 200, 409);
  for (const char* word : {"one", "two"}) EXPECT_IS(qb.rule(c.name(word))["mustContain"], word);
}

CASE("qbittorrent/rules/remove", "QB-RULE-5") {
  Qbit qb(c);
  for (const char* word : {"rule", "rule2"}) qb.save_rule(c.name(word), Json::object()).required();
  EXPECT_STATUS(qb.post("rss/removeRule", {{"ruleName", c.name("rule")}}), 200);
  EXPECT_FALSE(qb.rule(c.name("rule")).exists());
  EXPECT_TRUE(qb.rule(c.name("rule2")).exists());
}

CASE("qbittorrent/rules/survive-a-restart", "QB-RULE-6", "own-server") {
  Qbit qb(c);
  for (const char* word : {"kept", "removed"}) qb.save_rule(c.name(word), full_rule(c)).required();
  qb.post("rss/removeRule", {{"ruleName", c.name("removed")}}).required();
  qb.restart();
  EXPECT_HAS(qb.rule(c.name("kept")), full_rule(c));
  EXPECT_FALSE(qb.rule(c.name("removed")).exists());
}

CASE("qbittorrent/rules/matching-articles-by-feed", "QB-RULE-7") {
  Qbit qb(c);
  const Feed one = qb.add_feed({"Vexmoor.S01E01", "Quillhaven.S01E01"});
  const Feed two = qb.add_feed({"Vexmoor.S01E02"});
  qb.add_feed({"Vexmoor.S01E03"});
  const Json rule = {{"enabled", false}, {"mustContain", "vexmoor"}, {"affectedFeeds", Strings{one.url, two.url}}};
  qb.save_rule(c.name("rule"), rule).required();
  EXPECT_IS(qb.get("rss/matchingArticles", {{"ruleName", c.name("rule")}}).json(),
            {{one.path, Strings{"Vexmoor.S01E01"}}, {two.path, Strings{"Vexmoor.S01E02"}}});
}

CASE("qbittorrent/rules/matching-articles-edges", "QB-RULE-8") {
  Qbit qb(c);
  const Feed feed = qb.add_feed({"Vexmoor.S01E01"});
  qb.post("rss/markAsRead", {{"itemPath", feed.path}}).required();
  EXPECT_IS(qb.matching(feed, {{"mustContain", "vexmoor"}}), Strings{"Vexmoor.S01E01"});
  qb.save_rule(c.name("none"), {{"enabled", false}, {"mustContain", "quill"}, {"affectedFeeds", Strings{feed.url}}});
  for (const char* word : {"none", "unknown"}) {
    EXPECT_IS(qb.get("rss/matchingArticles", {{"ruleName", c.name(word)}}).json(), Json::object()) << word;
  }
}

}  // namespace
}  // namespace conform
