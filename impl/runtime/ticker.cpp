#include "runtime/ticker.hpp"

#include <poll.h>
#include <sys/eventfd.h>

#include <algorithm>

namespace weir {

// poll() and not a condition variable, because libfaketime scales only the former: so timing can be checked from
// outside.
Ticker::Ticker() : event_(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {}

void Ticker::start(std::function<Millis()> turn) {
  thread_ = std::jthread([this, turn = std::move(turn)](std::stop_token stop) {
    constexpr Millis longest_sleep = 30s;  // bounds the effect of a step of the clock
    while (!stop.stop_requested()) {
      pollfd wait{.fd = event_.get(), .events = POLLIN};
      ::poll(&wait, 1, static_cast<int>(std::clamp(turn(), 1ms, longest_sleep).count()));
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
