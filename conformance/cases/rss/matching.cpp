#include "conformance/cases/support/downloader.hpp"

namespace conform {
namespace {

CASE("rss/matching/empty-exclusion", "RSS-MATCH-1") {
  Native rss(c);
  for (const char* filter : {"cam|", "|cam", "cam||hdts"}) {
    rss.expect_matches({{"mustNotContain", filter}}, {"Vexmoor.WEB"}, {"Vexmoor.CAM"});
  }
}

CASE("rss/matching/brackets-are-literal", "RSS-MATCH-2") {
  Native rss(c);
  rss.expect_matches({{"mustContain", "[1080p]"}}, {"Vexmoor [1080p]"}, {"Vexmoor [720p]", "Vexmoor 1080p"});
  rss.expect_matches({{"mustContain", "[lumo"}}, {"[Lumo] Vexmoor"}, {"Lumo Vexmoor"});
}

CASE("rss/matching/season-episode-list", "RSS-MATCH-3") {
  Native rss(c);
  for (const char* filter : {"S01E02-S01E10;S02E05;S04E03-;", "S01E02-S01E10,S02E05,S04E03-"}) {
    rss.expect_matches({{"episodeFilter", filter}},
                       {"V.S01E02", "V.S01E10", "V.2x05", "V.S04E03", "V.S04E99", "V.S05E01"},
                       {"V.S01E01", "V.S01E11", "V.S02E04", "V.S02E06", "V.S03E05", "V.S04E02", "V.S04.Complete"});
  }
}

CASE("rss/matching/range-across-seasons", "RSS-MATCH-3") {
  Native(c).expect_matches({{"episodeFilter", "S01E09-S03E02;"}},
                           {"V.S01E09", "V.S01E30", "V.S02E01", "V.S02E30", "V.S03E02"},
                           {"V.S01E08", "V.S03E03", "V.S04E01"});
}

CASE("rss/matching/episode-spellings", "RSS-MATCH-4") {
  Native rss(c);
  for (const char* filter : {"1x5;", "S01E05;"}) {
    rss.expect_matches({{"episodeFilter", filter}},
                       {"Vexmoor.S01E05", "Vexmoor.s1.e5", "Vexmoor S01 E05", "Vexmoor 1x05"},
                       {"Vexmoor.S01E06", "Vexmoor.s1.e6", "Vexmoor S02 E05", "Vexmoor 1x50"});
  }
}

CASE("rss/matching/leading-zeros", "RSS-MATCH-5") {
  Native rss(c);
  for (const char* filter : {"1x5;", "01x005;", "S1E5;"}) {
    rss.expect_matches({{"episodeFilter", filter}}, {"Vexmoor.S1E5", "Vexmoor.01x05", "Vexmoor.S01E005"},
                       {"Vexmoor.S01E050"});
  }
}

CASE("rss/matching/picture-size-is-no-episode", "RSS-MATCH-6") {
  Native(c).expect_matches({{"episodeFilter", "1x1-;"}}, {"Vexmoor 1920x1080 1x05"},
                           {"Vexmoor Movie 1920x1080", "Vexmoor S01 Pack 1280x720"});
}

CASE("rss/matching/smart-keys", "RSS-MATCH-7") {
  Native rss(c);
  const Json rule = {{"smartFilter", true}, {"previouslyMatchedEpisodes", Strings{"S01E05", "2026-09-21"}}};
  const Strings had{"Vexmoor.S01E05", "Vexmoor.1x05", "Vexmoor.s1.e5", "Nightly.2026.09.21", "Nightly 2026-09-21"};
  rss.expect_matches(
      rule, {"Vexmoor.S01E06", "Vexmoor.S01E05.REPACK", "Vexmoor.S01E05.Proper", "Nightly.2026.09.22", "A Film"}, had);
  rss.expect_matches(rule.with("smartFilter", false), had, {});
}

CASE("rss/matching/proper-inside-a-word", "RSS-MATCH-8") {
  Native rss(c);
  const Json rule = {{"smartFilter", true}, {"previouslyMatchedEpisodes", Strings{"S01E05"}}};
  c.answer(!rss.matching(rss.add_feed({"Vexmoor.S01E05.Improper.Conduct"}), rule).empty());
}

CASE("rss/matching/smart-key-names-no-series", "RSS-MATCH-9", "adds") {
  Native rss(c);
  const Feed feed = rss.add_feed();
  rss.watch(feed, {{"mustContain", "vexmoor|quillhaven"}, {"smartFilter", true}});
  rss.publish(feed, "Vexmoor.S01E05");
  rss.expect_delivered(feed, {"Vexmoor.S01E05"});
  rss.publish(feed, "Quillhaven.S01E05");
  rss.settle(feed);
  c.answer(rss.delivered().size() == 1);
}

}  // namespace
}  // namespace conform
