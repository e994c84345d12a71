#pragma once

#include <map>
#include <mutex>
#include <string>

#include "base/time.hpp"

namespace weir::net {

// When each host may be asked again. Thread-safe.
class Pacer {
 public:
  explicit Pacer(Millis quiet) : quiet_(quiet) {}

  // Called as a poll starts and as it ends. So the quiet time follows both, and a poll that hangs blocks no other.
  void note_poll(const std::string& host, Instant now);
  Instant next_poll(const std::string& host, Instant now);

  // The host asked for no requests of any kind until then.
  void hold(const std::string& host, Time until);
  Time held_until(const std::string& host) const;

 private:
  Millis quiet_;
  mutable std::mutex mutex_;
  std::map<std::string, Instant> last_polls_;
  std::map<std::string, Time> holds_;
};

}  // namespace weir::net
