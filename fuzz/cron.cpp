#include "subscription/cron.hpp"
#include "support/target.hpp"

namespace weir::fuzz {

void check(std::string_view input) {
  const auto cron = subscription::Cron::parse(input);
  if (!cron) return;
  // Shortly before Berlin's clocks go forward, and back.
  for (const Time now : {Time(Seconds(1'774'744'000)), Time(Seconds(1'792'888'000))}) {
    const Time next = cron->next_after(now, "Europe/Berlin");
    require(next > now && next != Time::max(), "a schedule that is accepted fires");
    require(unix_seconds(next) % 60 == 0, "it fires on whole minutes");
    require(cron->next_after(next - 1s, "Europe/Berlin") == next, "the next time is the same from a second before it");
  }
}

}  // namespace weir::fuzz
