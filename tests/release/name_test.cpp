#include "release/name.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "base/crypto.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "support/files.hpp"

namespace weir::release {
namespace {

using Row = nlohmann::json;

// Under the corpus's field names.
Row fields_of(std::string_view text) {
  const Name name = parse_name(text);
  return {{"title", name.full_title()},
          {"year", name.year},
          {"season", name.season ? Row(*name.season) : Row()},
          {"episodes", name.episodes},
          {"absolute", name.absolute},
          {"date", name.air_date ? Row(format_rfc3339(std::chrono::sys_days(*name.air_date)).substr(0, 10)) : Row()},
          {"season_pack", name.season_pack},
          {"resolution", fmt::format("{}p", name.resolution)},
          {"source", name_of(name.source)},
          {"codec", name.codec},
          {"group", name.group.empty() ? Row() : Row(name.group)},
          {"languages", name.languages},
          {"proper_or_repack", name.proper || name.repack},
          {"version", name.version}};
}

void expect_reads(std::string_view text, const char* expected) {
  const Row got = fields_of(text), wanted = Row::parse(expected);
  for (const auto& [field, value] : wanted.items()) EXPECT_EQ(got.at(field), value) << field << " of " << text;
}

bool is_read_right(const Row& row) {
  const Row got = fields_of(row.at("name").get<std::string>());
  return std::ranges::all_of(
      Strings{"title", "year", "season", "episodes", "absolute", "date", "season_pack", "resolution", "source", "group",
              "languages", "proper_or_repack"},
      [&](const std::string& field) {
        if (!row.contains(field)) return true;
        if (field == "title") {
          return series_key(got[field].get<std::string>()) == series_key(row[field].get<std::string>());
        }
        if (field != "languages") return got[field] == row[field];
        const std::set<std::string> found = got[field], wanted = row[field];
        return row.value("languages_exact", false) ? found == wanted : std::ranges::includes(found, wanted);
      });
}

// The rules were written without sight of the names whose SHA-256 is divisible by five. Keep it so.
TEST(ReleaseName, ReadsTheCorpusAndItsUnseenFifthAlike) {
  REQUIRE_CORPUS();
  std::array<double, 2> right{}, all{};
  for (const auto& line : split_list(test::contents_of(test::corpus_dir / "release_names.jsonl"), "\n")) {
    const Row row = Row::parse(line);
    unsigned remainder = 0;
    for (const unsigned char byte : sha256(row.at("name").get<std::string>())) remainder = (remainder * 256 + byte) % 5;
    ++all.at(remainder == 0 ? 1 : 0);
    right.at(remainder == 0 ? 1 : 0) += is_read_right(row) ? 1 : 0;
  }
  fmt::print("right: {} of {} seen names, {} of {} unseen\n", right[0], all[0], right[1], all[1]);
  EXPECT_GE(right[0] / all[0], 0.97);
  EXPECT_GE(right[1] / all[1], right[0] / all[0] - 0.05);
}

TEST(ReleaseName, AFilmsTitleEndsAtItsLastYear) {
  for (const auto& [text, title, year] : std::vector<std::tuple<const char*, const char*, int>>{
           {"Salt.Runner.2049.2017.2160p.UHD.BluRay.REMUX.HEVC-KUMO", "Salt Runner 2049", 2017},
           {"1917.2019.1080p.WEBRip.x265", "1917", 2019},
           {"2012 (2009) [1080p] [BluRay] [5.1]", "2012", 2009},
           {"Moor.Part.Two.2024.1080p.WEB-DL", "Moor Part Two", 2024},
           {"Moor 13 (1995) 720p BrRip", "Moor 13", 1995},
           {"Room.451.2018.720p.WEB", "Room 451", 2018},
           {"Moor.Episode.4.A.New.Quill.1977.DVDRip", "Moor Episode 4 A New Quill", 1977},
           {"The.French.Web.1971.REMASTERED.1080p", "The French Web", 1971},
           {"Hunting.Season.2025.1080p.WEB", "Hunting Season", 2025},
           {"Moor - 2 (1979) 1080p", "Moor - 2", 1979},
           {"Moor.2019.5.1.BluRay", "Moor", 2019},
           {"Sans.Traces.FRENCH.720p.BluRay", "Sans Traces", 0},
           {"[Kumo] Lantern Road Movie (2019) [BD 1080p]", "Lantern Road Movie", 2019}}) {
    const Name name = parse_name(text);
    EXPECT_EQ(std::tie(name.title, name.year), std::tuple(title, year)) << text;
    EXPECT_TRUE(!name.season && name.absolute.empty() && !name.air_date) << text;
  }
}

TEST(ReleaseName, ReadsCodecs) {
  for (const auto& [spelling, codec] : Fields{{"x264", "h264"},
                                              {"H.264", "h264"},
                                              {"H 264", "h264"},
                                              {"AVC", "h264"},
                                              {"DD5.1x264", "h264"},
                                              {"x265", "h265"},
                                              {"HEVC", "h265"},
                                              {"h266", "h266"},
                                              {"AV1", "av1"},
                                              {"VP9", "vp9"},
                                              {"XviD", "xvid"},
                                              {"DivX", "divx"},
                                              {"VC-1", "vc1"},
                                              {"MPEG-2", "mpeg2"},
                                              {"AAC", ""}}) {
    const Name name = parse_name("Moor.2020.1080p." + spelling + "-KUMO");
    EXPECT_EQ(std::tie(name.codec, name.group), std::tuple(codec, "KUMO")) << spelling;
  }
}

TEST(ReleaseName, ReadsAnime) {
  expect_reads(
      "[Kumo] Lantern Road - 14v2 (1280x720) [0A1B2C3D].mkv",
      R"({"title":"Lantern Road","absolute":[14],"season":null,"version":2,"group":"Kumo","resolution":"720p"})");
  expect_reads("[Kumo] Lantern 100 S2 - 01~03", R"({"title":"Lantern 100 S2","season":2,"absolute":[1,2,3]})");
  expect_reads("[Kumo] Lantern Road - 27 (S02E03)", R"({"title":"Lantern Road","episodes":[3],"absolute":[27]})");
  expect_reads("[Kumo] Lantern Road - 12.5 [1080p]", R"({"title":"Lantern Road","absolute":[]})");
  expect_reads("[Kumo] 灯籠の道 - 14 [1080p]", R"({"title":"灯籠の道","absolute":[14]})");
  expect_reads("【雲字幕组】[灯籠の道_Lantern Road][第05话][简体]",
               R"({"title":"Lantern Road","absolute":[5],"languages":["Chinese"]})");
}

TEST(ReleaseName, ReadsTelevision) {
  expect_reads("Moor.2019.S02.COMPLETE.1080p.BluRay.x264-KUMO[site.com]",
               R"({"title":"Moor","year":2019,"season":2,"season_pack":true,"source":"bluray","group":"KUMO"})");
  expect_reads("Moor Season 1 Episode 5-6 HDTV", R"({"title":"Moor","season":1,"episodes":[5,6],"source":"tv"})");
  expect_reads("Moor.Season.4.QuillS04E15", R"({"title":"Moor","episodes":[15]})");
  expect_reads("The.100.105.hdtv-kumo", R"({"title":"The 100","season":1,"episodes":[5]})");
  expect_reads("Quill 21st Sep 2026 1920x800", R"({"title":"Quill","date":"2026-09-21","resolution":"1080p"})");
}

TEST(ReleaseName, WordsOfATitleAreNoTags) {
  expect_reads("The.Italian.Web.S01E05.The.French.Cat.Mistake.720p.x264", R"({"languages":[],"source":""})");
  expect_reads("Moor.S01E05.FRENCH.720p.Ita.Sub.Eng", R"({"languages":["French","Italian"]})");
  expect_reads("Moor.S01E05.Half-Light.[720p]", R"({"group":null})");
  expect_reads("Moor.199.200.hdtv", R"({"episodes":[]})");
  expect_reads("Linux 24.04 desktop", R"({"absolute":[],"episodes":[]})");
}

}  // namespace
}  // namespace weir::release
