#include "subscription/cron.hpp"

#include <cstdlib>

// A schedule that is accepted fires, on whole minutes, and skips no time on the way to the one that it names.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace weir;
  const auto cron = subscription::Cron::parse({reinterpret_cast<const char*>(data), size});
  if (!cron) return 0;
  // Shortly before Berlin's clocks go forward, and back.
  for (const Time now : {Time(Seconds(1'774'744'000)), Time(Seconds(1'792'888'000))}) {
    const Time next = cron->next_after(now, "Europe/Berlin");
    if (next <= now || next == Time::max() || unix_seconds(next) % 60 != 0) std::abort();
    if (cron->next_after(next - 1s, "Europe/Berlin") != next) std::abort();
  }
  return 0;
}
