#include "judge/judge.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "feed/date.hpp"
#include "judge/memory.hpp"
#include "judge/rule_document.hpp"
#include "support/files.hpp"

namespace weir::judge {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;

// true, false or "refuse_400", as the corpus writes it.
Json verdict(const Json& document, std::string_view title, Time date = {}) {
  const auto read = read_rule(document);
  const auto compiled = read ? CompiledRule::compile(read->rule) : fail(read.error());
  if (!compiled) return "refuse_400";
  return !(*compiled)->check_title(title) && !Memory(read->rule, read->history).check(title, date);
}

std::vector<Json> corpus_rows(const char* file) {
  std::vector<Json> rows;
  for (const auto& line : split_list(test::contents_of(test::corpus_dir / file), "\n")) {
    rows.push_back(Json::parse(line));
  }
  return rows;
}

std::optional<Rejection> rejection_by(Rule rule, std::string_view title) {
  return CompiledRule::compile(std::move(rule)).value()->check_title(title);
}

TEST(RuleCorpus, EveryAssertedRow) {
  REQUIRE_CORPUS();
  int asserted = 0;
  for (const Json& row : corpus_rows("rule_matching.jsonl")) {
    if (!row.contains("expect")) continue;
    ++asserted;
    const Time date = feed::parse_date(row.value("article_date", "")).value_or(Time{});
    EXPECT_EQ(verdict(row["rule"], row.value("title", ""), date), row["expect"]) << row;
  }
  EXPECT_GT(asserted, 700);
}

TEST(RuleCorpus, ReportedCases) {
  REQUIRE_CORPUS();
  auto rows = corpus_rows("reported/cases.jsonl");
  std::erase_if(rows, [](const Json& row) { return row["kind"] != "rule"; });
  ASSERT_FALSE(rows.empty());
  for (const Json& row : rows) {
    EXPECT_EQ(verdict(row["input"]["rule"], row["input"].value("title", "")), row["expected"]["matched"]) << row;
  }
}

TEST(Words, AnySpaceSeparatesAndABackslashIsText) {
  EXPECT_EQ(verdict({{"mustContain", "moor\u00A01080p\u3000web"}}, "Moor.WEB.1080p"), true);
  EXPECT_EQ(verdict({{"mustContain", "a\\b"}}, "Moor A\\B"), true);
  EXPECT_EQ(verdict({{"mustNotContain", " "}}, "Moor 1080p"), true);
}

TEST(Words, AQuestionMarkIsOneCharacterOfAnyWidth) {
  EXPECT_EQ(verdict({{"mustContain", "??"}}, "灯"), false);
  EXPECT_EQ(verdict({{"mustContain", "a?c*?"}}, "ab a灯c灯"), true);
}

TEST(Regex, ClassesKnowUnicodeWhenThePatternHasForeignLetters) {
  const auto regex = [](const char* pattern) { return Json{{"useRegex", true}, {"mustContain", pattern}}; };
  EXPECT_EQ(verdict(regex("\\bгавань\\b"), "Вьюжная ГАВАНЬ S01E03"), true);
  EXPECT_EQ(verdict(regex("\\bгавань\\b"), "Загавань"), false);
  EXPECT_EQ(verdict(regex("灯\\s第\\d+話"), "灯　第０５話"), true);
  EXPECT_EQ(verdict(regex("\\b1080p\\b"), "灯塔1080p"), true);
  EXPECT_EQ(verdict(regex("(*UCP)^\\w+ s01"), "Гавань S01"), true);
}

TEST(Regex, HittingTheMatchLimitTakesNothingInEitherField) {
  const std::string pattern = R"(^(?=\w)(\w+\s?)+$)", title = std::string(60, 'a') + "!";
  EXPECT_TRUE(rejection_by({.use_regex = true, .must_contain = pattern}, title).value().is_error);
  EXPECT_TRUE(rejection_by({.use_regex = true, .must_not_contain = pattern}, title).value().is_error);
  EXPECT_FALSE(rejection_by({.use_regex = true, .must_not_contain = R"(^(\w+\s?)+$)"}, title));
}

TEST(EpisodeFilter, ForgivesHowItIsTyped) {
  for (const char* filter : {" ", "1x5", " 1x4; 5; ", "1x4,5", "1x005;", "2x3;1x5", "1x1 - 9", "S01", "s01-s02",
                             "S01E03-07", "S01E03-E07", "S00E01-"}) {
    EXPECT_EQ(verdict({{"episodeFilter", filter}}, "Moor.S01E05"), true) << filter;
  }
  for (const char* filter : {"S02", "S02-", "1x4;2x5", "S01E06-07"}) {
    EXPECT_EQ(verdict({{"episodeFilter", filter}}, "Moor.S01E05"), false) << filter;
  }
}

TEST(EpisodeFilter, RefusesWhatCouldNeverMatch) {
  for (const char* filter : {"1x;", "1x-5;", "1x.;", "1x1-3-9;", "1x15-8;", "5;", ";", "s", "se1", "1x99999999999"}) {
    EXPECT_THAT(CompiledRule::compile({.episode_filter = filter}).error().message, HasSubstr("1x2;8-15;30-;"))
        << filter;
  }
}

TEST(EpisodeFilter, AnyEpisodeOfSeveralWillDo) {
  EXPECT_EQ(verdict({{"episodeFilter", "1x2;"}}, "Moor.S01E01-E03"), true);
  EXPECT_EQ(verdict({{"episodeFilter", "1x4;"}}, "Moor.S01E01-E03"), false);
}

TEST(SmartFilter, RemembersTheSeries) {
  const Rule rule{.smart_filter = true};
  const History history{.episodes = {episode_key({}, "[Lumo] Salt & Cedar (2024) - S01E05").value()}};
  EXPECT_EQ(history.episodes[0].key, "S01E05");
  const Memory memory(rule, history);
  EXPECT_TRUE(memory.check("Salt.and.Cedar.1x05.720p", {}));
  EXPECT_TRUE(memory.check("S01E05 of no known show", {}));
  EXPECT_FALSE(memory.check("Moor.S01E05", {}));
  EXPECT_FALSE(memory.check("Salt.and.Cedar.S01E05.REPACK", {}));
}

TEST(SmartFilter, UnderstandsImportedKeys) {
  const auto passes = [](const char* key, const char* title) {
    return verdict({{"smartFilter", true}, {"previouslyMatchedEpisodes", {key}}}, title) == true;
  };
  EXPECT_FALSE(passes("2026x5", "Moor.S2026E05"));
  EXPECT_FALSE(passes("1x5-REPACK", "Moor.S01E05"));
  EXPECT_FALSE(passes("s1e5", "Moor.S01E05"));
  EXPECT_FALSE(passes("S1E005", "Moor.S01E05"));
  EXPECT_FALSE(passes("21.09.2026", "Quill 2026 09 21"));
  EXPECT_TRUE(passes("1920x1080", "Moor 1920x1080 S01E07"));
}

TEST(Rejection, NamesTheFieldWhatItWantedAndWhatItGot) {
  const auto rejection = rejection_by({.must_contain = "moor", .episode_filter = "2x1-"}, "Moor 1x05").value();
  EXPECT_EQ(std::tie(rejection.field, rejection.wanted, rejection.got), std::tuple("episodeFilter", "2x1-", "S01E05"));
  EXPECT_THAT(CompiledRule::compile({.use_regex = true, .must_not_contain = "(a"}).error().message,
              HasSubstr("mustNotContain"));
  EXPECT_THAT(CompiledRule::compile({.must_contain = std::string(70000, 'a')}).error().message, HasSubstr("longer"));
}

TEST(RuleDocument, WritesBothSpellingsAndReadsItselfBack) {
  const Json written =
      write_rule(read_rule({{"assignedCategory", "old"},
                            {"savePath", "/old"},
                            {"addPaused", false},
                            {"lastMatch", 1790000000},
                            {"affectedFeeds", "http://a/\r\n\r\nhttp://b/"},
                            {"torrentParams", {{"category", "tv"}, {"save_path", ""}, {"stopped", true}}}})
                     .value());
  EXPECT_EQ(written["assignedCategory"], "tv");
  EXPECT_EQ(written["torrentParams"]["save_path"], "/old");
  EXPECT_EQ(written["addPaused"], true);
  EXPECT_EQ(written["lastMatch"], "Mon, 21 Sep 2026 14:13:20 +0000");
  EXPECT_EQ(written["affectedFeeds"], Json::array({"http://a/", "http://b/"}));
  EXPECT_EQ(write_rule(read_rule(written).value()), written);
}

TEST(RuleDocument, ASaveKeepsWhatItOmits) {
  const RuleDocument stored{{.name = "a", .add = {.tags = {"rss"}, .priority = Priority::high, .password = "pw"}},
                            {Time(5s), {{"S01E05", "moor"}, {"S01E05", "quill"}, {"S01E06", "moor"}}}};
  const RuleDocument kept = read_rule({{"torrentParams", Json::object()}}, stored).value();
  EXPECT_EQ(std::tie(kept.rule.name, kept.rule.add), std::tie(stored.rule.name, stored.rule.add));
  EXPECT_EQ(std::tie(kept.history.last_match, kept.history.episodes), std::tuple(Time(5s), stored.history.episodes));
  EXPECT_EQ(write_rule(kept)["previouslyMatchedEpisodes"], Json::array({"S01E05", "S01E06"}));

  const RuleDocument changed = read_rule({{"previouslyMatchedEpisodes", {"S01E05", "2x1"}},
                                          {"lastMatch", ""},
                                          {"addPriority", "normal"},
                                          {"archivePassword", ""},
                                          {"torrentParams", {{"tags", Json::array()}}}},
                                         stored)
                                   .value();
  EXPECT_EQ(changed.rule.add, AddOptions{});
  EXPECT_FALSE(changed.history.last_match);
  EXPECT_EQ(changed.history.episodes, (std::vector<EpisodeKey>{{"S01E05", "moor"}, {"S01E05", "quill"}, {"2x1", ""}}));
}

TEST(RuleDocument, AWrongTypeIsRefusedOrIsTheDefault) {
  for (const char* field :
       {"enabled", "useRegex", "smartFilter", "mustContain", "mustNotContain", "episodeFilter", "affectedFeeds",
        "previouslyMatchedEpisodes", "assignedCategory", "savePath", "addPriority", "archivePassword"}) {
    EXPECT_THAT(read_rule({{field, 7}}).error().message, HasSubstr(field));
  }
  EXPECT_FALSE(read_rule({{"addPriority", "urgent"}}));
  EXPECT_FALSE(read_rule(Json::array()));
  const Json odd{{"priority", "1"},    {"ignoreDays", -3},
                 {"lastMatch", 1e30},  {"addPaused", "yes"},
                 {"enabled", nullptr}, {"torrentParams", {{"category", 1}, {"tags", 2}, {"stopped", 3}}}};
  EXPECT_EQ(write_rule(read_rule(odd).value()), write_rule({}));
}

}  // namespace
}  // namespace weir::judge
