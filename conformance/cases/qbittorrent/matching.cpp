#include "conformance/cases/support/downloader.hpp"

namespace conform {
namespace {

CASE("qbittorrent/matching/empty-filter", "QB-MATCH-1") {
  Qbit(c).expect_matches({{"mustContain", ""}}, {"Vexmoor.S01E01", "霧港", "?"}, {});
}

CASE("qbittorrent/matching/words", "QB-MATCH-2") {
  Qbit qb(c);
  qb.expect_matches({{"mustContain", "vexmoor 1080p"}}, {"vexmoor.S01E01.1080p", "[1080p] vexmoor", "xvexmoorx1080px"},
                    {"vexmoor.720p", "quillhaven.1080p", "vex moor 1080p"});
  qb.expect_matches({{"mustContain", "  vexmoor   1080p "}}, {"1080p.vexmoor"}, {"vexmoor"});
}

CASE("qbittorrent/matching/alternatives", "QB-MATCH-3") {
  Qbit(c).expect_matches({{"mustContain", "vexmoor 1080p|quillhaven 2160p | tidewrack"}},
                         {"vexmoor.1080p", "quillhaven.2160p", "tidewrack"}, {"vexmoor.2160p", "quillhaven.1080p"});
}

CASE("qbittorrent/matching/empty-alternative", "QB-MATCH-3") {
  Qbit qb(c);
  for (const char* filter : {"vexmoor|", "|vexmoor", "vexmoor||tidewrack"}) {
    qb.expect_matches({{"mustContain", filter}}, {"vexmoor", "quillhaven"}, {});
  }
}

CASE("qbittorrent/matching/star", "QB-MATCH-4") {
  Qbit qb(c);
  qb.expect_matches({{"mustContain", "vex*moor"}}, {"vexmoor", "vex.the.moor", "a vex on the moor!", "vex/moor"},
                    {"moor.vex", "vex.mor"});
  qb.expect_matches({{"mustContain", "*"}}, {"anything"}, {});
}

CASE("qbittorrent/matching/question-mark", "QB-MATCH-4") {
  Qbit(c).expect_matches({{"mustContain", "vex?moor"}}, {"vex.moor", "vex moor", "vexémoor", "vex霧moor", "vex🦊moor"},
                         {"vexmoor", "vex..moor"});
}

CASE("qbittorrent/matching/punctuation-is-literal", "QB-MATCH-5") {
  Qbit qb(c);
  qb.expect_matches({{"mustContain", "h.264"}}, {"vexmoor h.264"}, {"vexmoor hx264"});
  qb.expect_matches({{"mustContain", "dd+ (2026)"}}, {"vexmoor (2026) dd+"},
                    {"vexmoor 2026 dd+", "vexmoor (2026) ddd"});
  qb.expect_matches({{"mustContain", "^vex$"}}, {"a ^vex$ b"}, {"vex"});
  qb.expect_matches({{"mustContain", "vexmoor -grub"}}, {"vexmoor.x264-grub"}, {"vexmoor.x264-lumo"});
}

CASE("qbittorrent/matching/case", "QB-MATCH-6") {
  Qbit qb(c);
  qb.expect_matches({{"mustContain", "VexMoor"}, {"mustNotContain", "Cam"}}, {"VEXMOOR", "vexmoor"},
                    {"vexmoor CAM", "vexmoor cam"});
  qb.expect_matches({{"mustContain", "гавань|ÉCLAIR|φάρος"}}, {"ГАВАНЬ", "éclair", "ΦΆΡΟΣ"}, {"eclair", "ΦΑΡΟΣ"});
}

CASE("qbittorrent/matching/must-not-contain", "QB-MATCH-7") {
  Qbit(c).expect_matches({{"mustNotContain", "cam|720p x265|hd?s"}}, {"vexmoor.720p.x264", "vexmoor.1080p.x265", "hds"},
                         {"vexmoor.hdcam", "vexmoor.x265.720p", "vexmoor.hdts"});
}

CASE("qbittorrent/matching/brackets-form-a-class", "QB-MATCH-8") {
  Qbit qb(c);
  c.answer(qb.matching(qb.add_feed({"vexmoor e02", "vexmoor e05"}), {{"mustContain", "e0[1-3]"}}) ==
           Strings{"vexmoor e02"});
}

CASE("qbittorrent/matching/regex", "QB-MATCH-9") {
  Qbit qb(c);
  qb.expect_matches({{"useRegex", true}, {"mustContain", R"(^vexmoor\.s\d{2}e\d\d\.(720|1080)p)"}},
                    {"Vexmoor.S01E05.720p.WEB", "VEXMOOR.S01E05.1080P"},
                    {"Return.to.Vexmoor.S01E05.720p", "Vexmoor.S1E05.720p", "Vexmoor.S01E05.2160p"});
  qb.expect_matches({{"useRegex", true}, {"mustContain", "vexmoor 1080p"}}, {"The Vexmoor 1080p"}, {"1080p Vexmoor"});
  qb.expect_matches({{"useRegex", true}, {"mustContain", "^гавань.$"}}, {"ГАВАНЬ霧"}, {"ГАВАНЬ"});
}

CASE("qbittorrent/matching/regex-must-not-contain", "QB-MATCH-9") {
  Qbit(c).expect_matches({{"useRegex", true}, {"mustNotContain", R"(\bcam\b|x26[56]$)"}},
                         {"Vexmoor.Camera", "Vexmoor.x264", "Vexmoor.x265.WEB"}, {"Vexmoor.CAM.x264", "Vexmoor.X265"});
}

CASE("qbittorrent/matching/perl-style-regex", "QB-MATCH-10") {
  Qbit qb(c);
  const Feed feed = qb.add_feed({"Tilly.Tilly.x264", "Tilly.Tilly.x265", "Tilly.Tom.x264"});
  const Json rule = {{"enabled", false}, {"useRegex", true}, {"mustContain", R"(^(?!.*x265)(\w+)\.\1)"}};
  c.answer(qb.save_rule(c.name("rule"), rule).ok() && qb.matching(feed, rule) == Strings{"Tilly.Tilly.x264"});
}

CASE("qbittorrent/matching/single-episodes", "QB-MATCH-11") {
  Qbit(c).expect_matches({{"episodeFilter", "2x5;12;"}},
                         {"Vexmoor.S02E05.WEB", "Vexmoor s02e12", "Vexmoor 2x05", "Vexmoor.2X12.WEB"},
                         {"Vexmoor.S02E04", "Vexmoor.S02E06", "Vexmoor.S02E50", "Vexmoor.S02E15", "Vexmoor.S02E01",
                          "Vexmoor.S01E05", "Vexmoor.S03E05"});
}

CASE("qbittorrent/matching/season-is-exact", "QB-MATCH-12") {
  Qbit(c).expect_matches({{"episodeFilter", "1x5;"}}, {"Vexmoor.S01E05"},
                         {"Vexmoor.S10E05", "Vexmoor.S11E05", "Vexmoor.S21E05", "Vexmoor.11x05"});
}

CASE("qbittorrent/matching/episode-range", "QB-MATCH-13") {
  Qbit(c).expect_matches({{"episodeFilter", "2x8-15;"}}, {"Vexmoor.S02E08", "Vexmoor.S02E10", "Vexmoor.2x15"},
                         {"Vexmoor.S02E07", "Vexmoor.S02E16", "Vexmoor.S02E100", "Vexmoor.S01E10", "Vexmoor.S03E10"});
}

CASE("qbittorrent/matching/reversed-range", "QB-MATCH-13") {
  Qbit(c).expect_matches({{"episodeFilter", "1x15-8;2;"}}, {"Vexmoor.S01E02"},
                         {"Vexmoor.S01E08", "Vexmoor.S01E10", "Vexmoor.S01E15"});
}

CASE("qbittorrent/matching/open-range", "QB-MATCH-14") {
  Qbit(c).expect_matches({{"episodeFilter", "2x30-;"}},
                         {"Vexmoor.S02E30", "Vexmoor.S02E99", "Vexmoor.S03E01", "Vexmoor.S10E01"},
                         {"Vexmoor.S02E29", "Vexmoor.S01E31"});
}

CASE("qbittorrent/matching/no-episode-number", "QB-MATCH-15") {
  Qbit(c).expect_matches({{"episodeFilter", "1x1-;"}}, {"Vexmoor.S01E01"},
                         {"Vexmoor.S01.Complete.1080p", "Vexmoor Season 2", "Vexmoor.2026.09.21", "Vexmoor The Film"});
}

CASE("qbittorrent/matching/every-filter-must-pass", "QB-MATCH-16") {
  Qbit(c).expect_matches({{"mustContain", "vexmoor"}, {"mustNotContain", "720p"}, {"episodeFilter", "1x1-3;"}},
                         {"Vexmoor.S01E02.1080p"},
                         {"Quillhaven.S01E02.1080p", "Vexmoor.S01E02.720p", "Vexmoor.S01E04.1080p"});
}

CASE("qbittorrent/matching/ignore-days", "QB-MATCH-17") {
  Qbit qb(c);
  constexpr std::int64_t day = 86400;
  const std::int64_t last_match = mocks::unix_now() - 10 * day;
  const Feed feed = qb.add_releases({{.title = "Before", .date = last_match - 3 * day},
                                     {.title = "A second early", .date = last_match + 2 * day - 1},
                                     {.title = "On time", .date = last_match + 2 * day}});
  const Json rule = {{"lastMatch", mocks::rfc2822(last_match)}};
  EXPECT_IS(qb.matching(feed, rule.with("ignoreDays", 2)), Strings{"On time"});
  EXPECT_IS(qb.matching(feed, rule.with("ignoreDays", 0)), Strings{"A second early", "Before", "On time"});
}

}  // namespace
}  // namespace conform
