#include "runtime/ticker.hpp"

#include <poll.h>
#include <sys/eventfd.h>

#include <algorithm>

namespace weir {

static std::chrono::nanoseconds thread_time() {
  timespec used{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return Seconds(used.tv_sec) + std::chrono::nanoseconds(used.tv_nsec);
}

// poll() and not a condition variable, because libfaketime scales only the former: so timing can be checked from
// outside.
Ticker::Ticker() : event_(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {}

void Ticker::start(std::function<Millis()> turn) {
  thread_ = std::jthread([this, turn = std::move(turn)](std::stop_token stop) {
    constexpr Millis longest_sleep = 30s;  // bounds the effect of a step of the clock
    while (!stop.stop_requested()) {
      const auto before = thread_time();
      const Millis wanted = std::clamp(turn(), 1ms, longest_sleep);
      // A turn looks at everything, and may be asked for after each of a thousand events. So it gets a tenth of the
      // time.
      const auto rest = std::min(std::chrono::floor<Millis>((thread_time() - before) * 9), 250ms);
      if (rest > 0ms) ::poll(nullptr, 0, static_cast<int>(rest.count()));
      pollfd wait{.fd = event_.get(), .events = POLLIN};
      ::poll(&wait, 1, static_cast<int>(std::max(wanted - rest, 0ms).count()));
      eventfd_t wakes = 0;
      ::eventfd_read(event_.get(), &wakes);
    }
  });
}

void Ticker::stop() {
  if (!thread_.request_stop()) return;
  wake();
  thread_.join();
}

void Ticker::wake() { ::eventfd_write(event_.get(), 1); }

}  // namespace weir
