#include "judge/rule_document.hpp"

#include <gtest/gtest.h>

#include "base/json_reader.hpp"

namespace weir::judge {

TEST(RuleFields, AWrongTypeIsNamed) {
  for (const auto& [document, message] :
       Fields{{R"({"enabled": 1})", "enabled must be true or false"},
              {R"({"savePath": []})", "savePath must be a string"},
              {R"({"affectedFeeds": ["a", 1]})", "affectedFeeds must be a list of strings"},
              {R"({"groups": {"a": "b"}})", "groups must be a list of strings"},
              {R"({"resolutions": [true]})", "resolutions must be a list of strings"},
              {R"({"animeSeason": 18446744073709551615})", "animeSeason must be a whole number from 0 to 9999"},
              {R"({"addPriority": "soon"})", "addPriority must be low, normal or high"}}) {
    const auto rule = read_rule(nlohmann::json::parse(document));
    EXPECT_EQ(rule ? "accepted" : rule.error().message, message);
  }
}

TEST(RuleFields, ARepeatedQualityDoesNotMoveTheCutoff) {
  const auto document = read_rule(R"({"qualities": "1080p, 720p, 1080P", "upgradeUntil": "1080p"})"_json).value();
  EXPECT_EQ(document.rule.preference.qualities.size(), 2);
  EXPECT_EQ(document.rule.preference.upgrade_until, 0);
}

TEST(JsonText, MayNest32LevelsWhateverItsStringsHold) {
  const auto nested = [](int levels) {
    return std::string(levels, '[') + R"("\\", "\"[[{")" + std::string(levels, ']');
  };
  EXPECT_TRUE(parse_json(nested(32), "it"));
  EXPECT_EQ(parse_json(nested(33), "it").error().message, "it nests deeper than 32 levels");
}

TEST(JsonText, AFaultIsLocatedButNotQuoted) {
  EXPECT_EQ(parse_json("{\n \"é\": 1,}", "it").error().message, "it is not JSON: see line 2, column 9");
  EXPECT_EQ(parse_json("", "it").error().message, "it is not JSON: see line 1, column 1");
  EXPECT_EQ(parse_json("[1e999]", "it").error().message, "it holds a number that is too large");
}

// In quadratic time, this would not end within the hour.
TEST(JsonText, MayListAMillionObjects) {
  EXPECT_EQ(parse_json('[' + join(Strings(1'000'000, "{}"), ",") + ']', "it").value().size(), 1'000'000);
}

}  // namespace weir::judge
