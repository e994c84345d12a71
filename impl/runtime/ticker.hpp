#pragma once

#include <functional>
#include <thread>

#include "base/time.hpp"
#include "runtime/files.hpp"

namespace weir {

// A thread that calls `turn`, then sleeps for as long as that says, or until it is woken.
class Ticker {
 public:
  Ticker();
  ~Ticker() { stop(); }

  void start(std::function<Millis()> turn);
  void stop();
  // Makes sure that another turn begins after this call. Thread-safe.
  void wake();

 private:
  Fd event_;
  std::jthread thread_;
};

}  // namespace weir
