#include "subscription/cron.hpp"

#include <gtest/gtest.h>

#include <span>

#include "feed/date.hpp"
#include "subscription/subscription.hpp"

namespace weir::subscription {
namespace {

struct Firings {
  const char* schedule;
  const char* zone;
  Strings times;  // in UTC: where to start, and then each time that it fires
};

void expect_firings(const std::vector<Firings>& rows) {
  for (const auto& [schedule, zone, times] : rows) {
    Time now = feed::parse_date(times.front() + ":00Z").value();
    for (const std::string& next : std::span(times).subspan(1)) {
      now = Cron::parse(schedule).value().next_after(now, zone);
      EXPECT_EQ(format_rfc3339(now), next + ":00Z") << schedule << " in " << zone;
    }
  }
}

TEST(Cron, ReadsTheFieldsOfCrontab) {
  expect_firings(
      {{"*/20 6 * * *", "UTC", {"2026-01-01T06:20", "2026-01-01T06:40", "2026-01-02T06:00"}},
       {"5,10-20/10 0 1 JAN,jul *",
        "UTC",
        {"2026-01-01T00:05", "2026-01-01T00:10", "2026-01-01T00:20", "2026-07-01T00:05"}},
       {"0 0 * * 7", "UTC", {"2026-01-01T00:00", "2026-01-04T00:00"}},
       {"@weekly", "UTC", {"2026-01-01T00:00", "2026-01-04T00:00"}},
       {"0 0 * * sat-sun", "UTC", {"2026-01-01T00:00", "2026-01-03T00:00", "2026-01-04T00:00", "2026-01-10T00:00"}},
       {"0 0 13 * fri", "UTC", {"2026-01-08T00:00", "2026-01-09T00:00", "2026-01-13T00:00"}},
       {"0 0 */2 * fri", "UTC", {"2026-01-01T00:00", "2026-01-09T00:00", "2026-01-23T00:00"}},
       {" 0\t0  29 2 * ", "UTC", {"2096-03-01T00:00", "2104-02-29T00:00"}}});
}

TEST(Cron, KeepsLocalTimeAndLosesNoRunWhenClocksGoForward) {
  expect_firings({{"0 6 * * *", "Europe/Berlin", {"2026-03-28T00:00", "2026-03-28T05:00", "2026-03-29T04:00"}},
                  {"30 2 * * *", "Europe/Berlin", {"2026-03-28T01:30", "2026-03-29T01:00", "2026-03-30T00:30"}},
                  {"0,30 2,3 * * *",
                   "America/New_York",
                   {"2026-03-08T00:00", "2026-03-08T07:00", "2026-03-08T07:30", "2026-03-09T06:00"}},
                  {"@daily", "America/Santiago", {"2026-09-05T04:00", "2026-09-06T04:00", "2026-09-07T03:00"}},
                  {"15 2 * * *", "Australia/Lord_Howe", {"2026-10-03T00:00", "2026-10-03T15:30", "2026-10-04T15:15"}}});
}

TEST(Cron, RepeatsNoDailyRunWhenClocksGoBack) {
  expect_firings({{"0 6 * * *", "Europe/Berlin", {"2026-10-24T00:00", "2026-10-24T04:00", "2026-10-25T05:00"}},
                  {"30 2 * * *", "Europe/Berlin", {"2026-10-24T00:30", "2026-10-25T00:30", "2026-10-26T01:30"}},
                  {"30 1 * * *", "America/New_York", {"2026-11-01T06:10", "2026-11-02T06:30"}},
                  {"30 23 * * *", "America/Santiago", {"2026-04-04T12:00", "2026-04-05T02:30", "2026-04-06T03:30"}}});
}

TEST(Cron, AnHourlyScheduleRunsEveryHourThroughBothChanges) {
  expect_firings({{"30 * * * *",
                   "Europe/Berlin",
                   {"2026-10-24T23:30", "2026-10-25T00:30", "2026-10-25T01:30", "2026-10-25T02:30"}},
                  {"30 * * * *",
                   "Europe/Berlin",
                   {"2026-03-28T23:30", "2026-03-29T00:30", "2026-03-29T01:30", "2026-03-29T02:30"}}});
}

TEST(Cron, RefusesWhatIsMalformedOrNeverFires) {
  for (const char* text :
       {"", "* * * *", "* * * * * *", "60 * * * *", "* 24 * * *", "* * 0 * *", "* * * 13 *", "* * * * 8", "*/0 * * * *",
        "5-1 * * * *", "1,,2 * * * *", "-1 * * * *", "* * * anf *", "0 0 31 4 *", "@reboot"}) {
    EXPECT_FALSE(Cron::parse(text)) << text;
  }
}

TEST(ScriptArguments, SplitAtSpacesAndNothingElse) {
  EXPECT_EQ(split_arguments(R"(--list "Morning releases" --since 1d)"),
            (Strings{"--list", "Morning releases", "--since", "1d"}));
  EXPECT_EQ(split_arguments(R"( $HOME > a;b & "" 'say "hi"' --to="a b" C:\ )"),
            (Strings{"$HOME", ">", "a;b", "&", "", "say \"hi\"", "--to=a b", "C:\\"}));
  EXPECT_EQ(split_arguments("it's").error().id, "subscription.script_argument_invalid");
}

}  // namespace
}  // namespace weir::subscription
