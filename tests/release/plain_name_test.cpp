#include "release/name.hpp"

#include <gmock/gmock.h>

namespace weir::release {
namespace {

using namespace std::chrono_literals;
using Numbers = std::vector<int>;

TEST(PlainName, ReadsEverySpellingOfOneEpisode) {
  for (const char* text :
       {"Moor.S02E05.WEB", "Moor s2.e5", "Moor S02 - E05", "Moor_2x05_WEB", "Moor 2×05", "MoorS02E05", "Moor.S02xE05",
        "Moor.S02EP05v2", "Moor Ｓ０２Ｅ０５", "Moor S002E005", "Moor [S02E05]", "[Lumo] Moor - S02E05-720p",
        "[Lumo][HD] Moor S02E05-10bit", "【字幕】Moor.2X5.DD5.1x264"}) {
    const Name name = parse_plain_name(text);
    EXPECT_EQ(std::tie(name.title, name.season, name.episodes), std::tuple("Moor", std::optional(2), Numbers{5}))
        << text;
  }
}

TEST(PlainName, ReadsSeveralEpisodes) {
  for (const char* text : {"Moor.S01E01E02E03", "Moor.S01E01-E03", "Moor.S01E01-03.WEB", "Moor.S01E01.S01E02.S01E03",
                           "Moor.1x01-1x03", "Moor.1x01x02x03"}) {
    EXPECT_EQ(parse_plain_name(text).episodes, (Numbers{1, 2, 3})) << text;
  }
  EXPECT_EQ(parse_plain_name("Moor.S01E01E03").episodes, (Numbers{1, 3}));
  EXPECT_EQ(parse_plain_name("Moor.S01E01-1080").episodes, Numbers{1});
}

TEST(PlainName, FindsNoEpisodeInPacksSizesAndCodecs) {
  for (const char* text : {"", "Moor.S01.WEB", "Moor 1920x1080", "Moor DD5.1x264", "Moor AAC 2.0x265", "Moor MP3x264",
                           "Moor - 05", "Moor.S01E12345"}) {
    EXPECT_THAT(parse_plain_name(text).episodes, testing::IsEmpty()) << text;
  }
}

TEST(PlainName, PrefersTheLetteredMarker) { EXPECT_EQ(parse_plain_name("4x4 Rally S03E01").title, "4x4 Rally"); }

TEST(PlainName, ReadsAirDates) {
  for (const char* text :
       {"Quill.2026.09.21.1080p", "Quill 2026-9-21", "Quill 2026 09 21", "Quill.21.09.2026", "Quill (09-21-2026)"}) {
    EXPECT_EQ(parse_plain_name(text).air_date, 2026y / 9 / 21) << text;
    EXPECT_EQ(parse_plain_name(text).title, "Quill") << text;
  }
  for (const char* text : {"Film.2026.5.1.BluRay", "Quill.2026.02.30", "Quill 2026.09-21", "Film.2026.1080p.10bit"}) {
    EXPECT_FALSE(parse_plain_name(text).air_date) << text;
  }
}

TEST(PlainName, RevisionsAreWholeWordsOutsideTheTitle) {
  EXPECT_TRUE(parse_plain_name("Moor.S01E05.proper.WEB").proper);
  EXPECT_TRUE(parse_plain_name("Moor_S01E05_REPACK2").repack);
  EXPECT_TRUE(parse_plain_name("Moor.REPACK.S01E05").repack);
  EXPECT_EQ(parse_plain_name("Moor.REPACK.S01E05").title, "Moor");
  EXPECT_FALSE(parse_plain_name("Moor.S01E05.Improper.Property").proper);
  EXPECT_FALSE(parse_plain_name("A.Proper.Villain.S01E05").proper);
}

TEST(SeriesKey, IsTheSameForEverySpelling) {
  for (const char* title : {"Salt & Cédar's (2024)", "SALT.AND.CEDARS", "Salt_Ce\u0301dar’s 2024"}) {
    EXPECT_EQ(series_key(title), "saltcedars") << title;
  }
  EXPECT_EQ(series_key("1923"), "1923");
  EXPECT_EQ(series_key("ГАВАНЬ"), series_key("Гавань!"));
  EXPECT_NE(series_key("Moor US"), series_key("Moor"));
  EXPECT_NE(series_key("霧港の灯"), series_key("霧港"));
}

}  // namespace
}  // namespace weir::release
