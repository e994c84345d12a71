#include "runtime/tasks.hpp"

#include <malloc.h>

#include <utility>

#include "runtime/log.hpp"

namespace weir {

void Tasks::spawn(std::function<void()> job) {
  const std::lock_guard lock(mutex_);
  jobs_.push_back(std::move(job));
  if (jobs_.size() <= idle_) return job_added_.notify_one();
  ++idle_;
  const auto self = threads_.emplace(threads_.end());
  *self = std::thread(&Tasks::work, this, self);
}

void Tasks::work(std::list<std::thread>::iterator self) {
  constexpr std::chrono::seconds longest_idle(5);
  std::unique_lock lock(mutex_);
  while (job_added_.wait_for(lock, longest_idle, [&] { return finishing_ || !jobs_.empty(); }) && !jobs_.empty()) {
    auto job = std::move(jobs_.front());
    jobs_.pop_front();
    --idle_;
    lock.unlock();
    try {
      job();
    } catch (const std::exception& fault) {
      log::error("internal error: {}", fault.what());
    }
    job = nullptr;
    lock.lock();
    ++idle_;
  }
  --idle_;
  std::thread earlier = std::exchange(last_ended_, std::move(*self));
  threads_.erase(self);
  [[maybe_unused]] const bool was_last = threads_.empty() && !finishing_;
  thread_ended_.notify_all();
  lock.unlock();
#ifdef __GLIBC__
  if (was_last) ::malloc_trim(0);  // the burst is over, so its memory goes back to the system
#endif
  if (earlier.joinable()) earlier.join();
}

void Tasks::finish() {
  std::unique_lock lock(mutex_);
  finishing_ = true;
  job_added_.notify_all();
  thread_ended_.wait(lock, [&] { return threads_.empty(); });
  finishing_ = false;
  std::thread last = std::move(last_ended_);
  lock.unlock();
  if (last.joinable()) last.join();
}

}  // namespace weir
