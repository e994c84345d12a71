#include "feed/date.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace weir::feed {
namespace {

TEST(Date, ReadsLooseSpellings) {
  for (const char* text :
       {"2026-03-04 17:05:00", "20260304T170500Z", "04.03.2026 18:05 MEZ", "4-Mar-26 5:05 p.m.", "1772643900",
        "Wednesday, March 4th, 2026 at 12:05 PM (EST)", "2026-03-04 20:05:00 +0300 MSK", "4 марта 2026 20:05 +03",
        "miércoles, 4 de marzo de 2026 18:05 Europe/Madrid", "Wed Mar  4 12:05:00 Etc/GMT+5 2026", "17:05 2026-03-04",
        "2026-03-04T22:35:00+05:30[Asia/Kolkata]"}) {
    EXPECT_EQ(format_rfc3339(parse_date(text).value_or(Time())), "2026-03-04T17:05:00Z") << text;
  }
  EXPECT_EQ(parse_date("1 Jan 2026 12:30 AM"), parse_date("2026-01-01T00:30Z"));
  EXPECT_EQ(parse_date("25/03/2026"), parse_date("03/25/2026").value());
}

TEST(Date, WhatIsImpossibleOrAmbiguousIsUnknown) {
  for (const char* text : {"", "yesterday", "2 hours ago", "31 Feb 2026 10:00 GMT", "2026-13-01", "03/04/2026", "2026",
                           "4 Mar 2026 25:00", "4 Mar 2026 10:00 IST", "4 Mar 2026 10:00 +9900", "4 jui 2026",
                           "Mar 2026", "4 Mar 2026 10:00 Mars/Olympus", "Mon, 01 Jan 0001 00:00:00 +0000",
                           "4 Mar 2026 10:", "1.2.3", "4 Mar 2026 14:00 AM", "4 Mar 10:00", "0000-00-00 00:00:00"}) {
    EXPECT_EQ(parse_date(text), std::nullopt) << text;
  }
}

RC_GTEST_PROP(Date, ReadsBackWhatWeirWrites, ()) {
  const Time time(Seconds(*rc::gen::resize(100, rc::gen::inRange<std::int64_t>(0, 5'000'000'000))));
  RC_ASSERT(parse_date(format_rfc2822(time)) == time);
  RC_ASSERT(parse_date(format_rfc3339(time)) == time);
}

}  // namespace
}  // namespace weir::feed
