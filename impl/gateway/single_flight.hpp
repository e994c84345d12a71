#pragma once

#include <future>
#include <map>
#include <mutex>
#include <string>

namespace weir::gateway {

// Calls with one key that overlap in time run the work once and share its value.
template <class Value>
class SingleFlight {
 public:
  template <class Work>
  Value share(const std::string& key, Work work) {
    std::packaged_task<Value()> task(std::move(work));
    std::unique_lock lock(mutex_);
    const auto [flight, is_new] = flights_.try_emplace(key, task.get_future());
    const std::shared_future<Value> value = flight->second;
    lock.unlock();
    if (is_new) {
      task();
      const std::lock_guard landed(mutex_);
      flights_.erase(flight);
    }
    return value.get();
  }

 private:
  std::mutex mutex_;
  std::map<std::string, std::shared_future<Value>> flights_;
};

}  // namespace weir::gateway
