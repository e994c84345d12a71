#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "judge/copies.hpp"
#include "judge/judge.hpp"
#include "judge/memory.hpp"
#include "judge/rule_document.hpp"

namespace weir::judge {
namespace {

Rule rule_from(const char* document) { return read_rule(nlohmann::json::parse(document)).value().rule; }

// The field that turns the item down, after these titles were taken.
std::string objection(const char* document, const feed::Item& item, const Strings& taken = {}) {
  const auto rule = CompiledRule::compile(rule_from(document)).value();
  Memory memory(rule->rule());
  for (const std::string& title : taken) memory.remember(title, 1);
  auto rejection = rule->check_title(item.title);
  if (!rejection) rejection = rule->check_item(item);
  if (!rejection) rejection = memory.check(item.title, {});
  return rejection ? rejection->field : "";
}

TEST(ItemFilter, LimitsIncludeTheirEdgesAndPassWhatIsUnknown) {
  constexpr auto rule = R"({"minSize":"1 KB","maxSize":2048,"minSeeders":3})";
  EXPECT_EQ(objection(rule, {.size = 1023}), "minSize");
  EXPECT_EQ(objection(rule, {.size = 1024, .seeders = 3}), "");
  EXPECT_EQ(objection(rule, {.size = 2048}), "");
  EXPECT_EQ(objection(rule, {.size = 2049}), "maxSize");
  EXPECT_EQ(objection(rule, {.seeders = 2}), "minSeeders");
  EXPECT_EQ(objection(rule, {}), "");
}

TEST(ItemFilter, ListsTurnDownATitleThatDoesNotSay) {
  constexpr auto rule =
      R"({"resolutions":[720,"4K"],"sources":"WEB-DL, Blu-ray","groups":["kumo","Lumo"],"excludedGroups":["LUMO"]})";
  EXPECT_EQ(objection(rule, {.title = "Moor.S01E01.2160p.WEB.x265-KUMO"}), "");
  EXPECT_EQ(objection(rule, {.title = "Moor.S01E01.WEB.x265-KUMO"}), "resolutions");
  EXPECT_EQ(objection(rule, {.title = "Moor.S01E01.720p.WEBRip-KUMO"}), "sources");
  EXPECT_EQ(objection(rule, {.title = "Moor.S01E01.720p.BluRay"}), "groups");
  EXPECT_EQ(objection(rule, {.title = "[Lumo] Moor - 01 [BD 720p]"}), "excludedGroups");
}

TEST(RuleDocument, RefusesOwnFieldsThatDoNotRead) {
  for (const auto& [field, value] : Fields{{"minSize", R"("big")"},
                                           {"minSize", "-1"},
                                           {"maxSize", "true"},
                                           {"minSeeders", "1.5"},
                                           {"resolutions", "[999]"},
                                           {"sources", R"(["vhs"])"},
                                           {"groups", "[1]"},
                                           {"qualities", R"(["1080p 720p"])"},
                                           {"qualities", R"(["good"])"},
                                           {"upgradeUntil", R"("1080p")"},
                                           {"qualityWaitMinutes", "5"},
                                           {"animeSeason", "-1"},
                                           {"allFeeds", "1"}}) {
    const auto read = read_rule({{field, nlohmann::json::parse(value)}});
    EXPECT_THAT(read ? "accepted" : read.error().message, testing::StartsWith(field)) << value;
  }
  EXPECT_FALSE(read_rule({{"minSize", 2}, {"maxSize", 1}}));
}

TEST(AnimeNumbering, MakesEpisodesOfAbsoluteNumbers) {
  constexpr auto rule = R"({"animeNumbering":true,"animeSeason":2,"animeOffset":-12,"episodeFilter":"S02E02"})";
  for (const char* title :
       {"[Kumo] Moor - 14", "[Kumo] Moor S2 - 02", "[Kumo] Moor S2 - 14", "Moor.S02E02", "[Kumo] Moor - 10-14"}) {
    EXPECT_EQ(objection(rule, {.title = title}), "") << title;
  }
  for (const char* title : {"[Kumo] Moor - 02", "[Kumo] Moor - 15", "[Kumo] Moor S3 - 14"}) {
    EXPECT_EQ(objection(rule, {.title = title}), "episodeFilter") << title;
  }
  EXPECT_EQ(objection(R"({"animeNumbering":true,"animeOffset":-12})", {.title = "[Kumo] Moor - 12"}), "animeOffset");
  for (const char* title : {"[Kumo] Moor - 05", "Moor.105.HDTV", "Moor Season 1 Episode 5"}) {
    EXPECT_EQ(objection(R"({"episodeFilter":"1x5;"})", {.title = title}), "episodeFilter") << title;
  }
}

TEST(AnimeNumbering, AVersionMendsOnlyItsOwnGroupAndOnce) {
  constexpr auto rule = R"({"animeNumbering":true,"smartFilter":true})";
  EXPECT_EQ(objection(rule, {.title = "Moor.S01E14.WEB"}, {"[Kumo] Moor - 14"}), "smartFilter");
  EXPECT_EQ(objection(rule, {.title = "[Kumo] Moor - 14v2"}, {"[Kumo] Moor - 14"}), "");
  EXPECT_EQ(objection(rule, {.title = "[Lumo] Moor - 14v2"}, {"[Kumo] Moor - 14"}), "smartFilter");
  EXPECT_EQ(objection(rule, {.title = "[Kumo] Moor - 14v2 [720p]"}, {"[Kumo] Moor - 14", "[Kumo] Moor - 14v2"}),
            "smartFilter");
}

TEST(Qualities, UpgradesStopAtTheCutOff) {
  constexpr auto rule = R"({"qualities":["2160p","1080p","720p"],"upgradeUntil":"1080p"})";
  EXPECT_EQ(objection(rule, {.title = "Moor.S01E01.480p"}), "qualities");
  EXPECT_EQ(objection(rule, {.title = "Moor.S01E01.1080p"}, {"Moor.S01E01.720p"}), "");
  EXPECT_EQ(objection(rule, {.title = "Moor.S01E01.2160p"}, {"Moor.S01E01.720p", "Moor.S01E01.1080p"}), "upgradeUntil");
  EXPECT_EQ(objection(rule, {.title = "Moor.S01E01.PROPER.1080p"}, {"Moor.S01E01.1080p"}), "");
  EXPECT_EQ(objection(rule, {.title = "Moor.S01E01.PROPER.720p"}, {"Moor.S01E01.1080p"}), "qualities");
  EXPECT_EQ(objection(R"({"qualities":["1080p","any"]})", {.title = "Moor.S01E01.1080p"}, {"Moor.S01E01"}),
            "upgradeUntil");
}

TEST(Qualities, KnowFilmsDaysPacksAndDoubleEpisodes) {
  const auto is_new = [](const char* title, const Strings& had) {
    return objection(R"({"qualities":["any"]})", {.title = title}, had).empty();
  };
  EXPECT_FALSE(is_new("Moor (2019) 720p", {"Moor.2019.1080p"}));
  EXPECT_TRUE(is_new("Moor.1984.720p", {"Moor.2019.1080p"}));
  EXPECT_FALSE(is_new("Quill 21.09.2026", {"Quill.2026.09.21"}));
  EXPECT_TRUE(is_new("Quill.S01E01", {"Moor.S01E01"}));
  EXPECT_TRUE(is_new("Moor.S01E01E02", {"Moor.S01E01"}));
  EXPECT_FALSE(is_new("Moor.S01E01E02", {"Moor.S01E02", "Moor.S01E01"}));
  EXPECT_FALSE(is_new("Moor.S01E07", {"Moor.S01.720p"}));
  EXPECT_FALSE(is_new("Moor.S01.720p", {"Moor.S01E07"}));
  EXPECT_TRUE(is_new("Moor.S02.720p", {"Moor.S01E07"}));
}

TEST(SavePath, IsFilledFromTheTitle) {
  const Rule rule = rule_from(R"({"savePath":"/tv/{title} ({year})/Season {season:02}/{other}"})");
  EXPECT_EQ(options_for(rule, "Salt.Cedar.2024.S02E05").save_path, "/tv/Salt Cedar (2024)/Season 02/{other}");
  EXPECT_EQ(options_for(rule, "[Kumo] Moor S3 - 05").save_path, "/tv/Moor/Season 03/{other}");
  EXPECT_EQ(options_for(rule, "Quill.2026.09.21").save_path, "/tv/Quill (2026)/Season 2026/{other}");
}

TEST(SavePath, NoTitleLeavesItsFolder) {
  const Rule rule = rule_from(R"({"savePath":"{title}"})");
  for (const char* title : {"../../etc S01E01", ".. S01E01", "/etc/x S01E01", "..\\..\\x S01E01", "．．／x S01E01",
                            "S01E01", "", "~root S01E01", "C:\\x S01E01", "a\nb S01E01"}) {
    EXPECT_THAT(options_for(rule, title).save_path, testing::MatchesRegex("[^./\\~][^/\\:\n]*")) << title;
  }
  EXPECT_EQ(options_for(rule, "a{season}b S01E01").save_path, "a{season}b");
}

}  // namespace
}  // namespace weir::judge
