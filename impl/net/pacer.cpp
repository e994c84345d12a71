#include "net/pacer.hpp"

namespace weir::net {

void Pacer::note_poll(const std::string& host, Instant now) {
  const std::lock_guard lock(mutex_);
  last_polls_[host] = now;
}

Instant Pacer::next_poll(const std::string& host, Instant now) {
  const Instant held = held_until(host);
  const std::lock_guard lock(mutex_);
  const auto last = last_polls_.find(host);
  if (last == last_polls_.end() || quiet_ == 0ms) return held;
  if (last->second > now + quiet_) last->second = now;  // the clock was set back
  return std::max(held, last->second + quiet_ + 1ms);   // an Instant is rounded down
}

void Pacer::hold(const std::string& host, Time until) {
  const std::lock_guard lock(mutex_);
  holds_[host] = std::max(holds_[host], until);
}

Time Pacer::held_until(const std::string& host) const {
  const std::lock_guard lock(mutex_);
  const auto hold = holds_.find(host);
  return hold == holds_.end() ? Time() : hold->second;
}

}  // namespace weir::net
