#include "cli/terminal.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace weir::cli {

TEST(Screen, AlignsWideCharactersAndCutsTheWidestColumn) {
  const std::vector<std::vector<Cell>> rows{{{"日本語"}, {"a rather long title"}, {"x"}}, {{"e\u0301"}, {"b"}, {""}}};
  EXPECT_EQ(Screen().table(rows), "日本語  a rather long title  x\ne\u0301       b\n");
  EXPECT_EQ(Screen{.columns = 20}.table(rows), "日本語  a rather…  x\ne\u0301       b\n");
}

TEST(Screen, ShowsNoControlCharacterOfATitle) {
  const Cell title{"a\x1b]0;owned\a\u009b2J\r\n\u202eb\xff", Style::red};
  EXPECT_EQ(Screen().table({{title}}), "a ]0;owned  2J   b\ufffd\n");
  EXPECT_EQ((Screen{.colour = true}.paint(title)), "\x1b[31ma ]0;owned  2J   b\ufffd\x1b[0m");
}

RC_GTEST_PROP(Screen, EveryLineFits, (const std::vector<std::array<std::string, 3>>& texts)) {
  const Screen screen{.columns = *rc::gen::inRange<std::size_t>(16, 120)};
  std::vector<std::vector<Cell>> rows;
  rows.reserve(texts.size());
  for (const auto& [a, b, c] : texts) rows.push_back({{a + "界"}, {b}, {c}});
  const Strings lines = split_list(screen.table(rows), "\n");
  RC_ASSERT(lines.size() == rows.size());
  for (const std::string& line : lines) RC_ASSERT(width_of(line) <= screen.columns);
}

TEST(Spans, AreReadWithTheirUnitsOnly) {
  EXPECT_EQ(parse_span("1h30m"), 90min);
  EXPECT_EQ(parse_span("2w 1d"), 360h);
  for (const char* bad : {"", "15", "m", "-5m", "1.5h", "5min", "30m1h", "99999999999s"}) {
    EXPECT_EQ(parse_span(bad), std::nullopt) << bad;
  }
}

TEST(Amounts, AreShownAsPeopleSayThem) {
  const Time now(1000h);
  EXPECT_EQ(show_relative(now - 90min, now), "90m ago");
  EXPECT_EQ(show_relative(now + 50h, now), "in 2d");
  EXPECT_EQ(show_size(1536 << 20), "1.5 GiB");
  EXPECT_EQ(show_size(INT64_MAX), "8.0 EiB");
  EXPECT_EQ(show_progress(1024, 4096), "[==        ] 25% of 4.0 KiB");
  EXPECT_EQ(show_progress(5, 0), "5 B");
}

}  // namespace weir::cli
