#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <list>
#include <mutex>
#include <thread>

namespace weir {

// Runs each job at once on a thread of its own, reusing idle ones, so a job may block on the network or the disk.
// Callers bound how many they start. Thread-safe.
class Tasks {
 public:
  ~Tasks() { finish(); }

  void spawn(std::function<void()> job);

  template <class Job>
  auto async(Job job) {
    auto task = std::make_shared<std::packaged_task<std::invoke_result_t<Job>()>>(std::move(job));
    auto result = task->get_future();
    spawn([task] { (*task)(); });
    return result;
  }

  // Waits for every job, and for those that they start.
  void finish();

 private:
  void work(std::list<std::thread>::iterator self);

  std::mutex mutex_;
  std::condition_variable job_added_, thread_ended_;
  std::deque<std::function<void()>> jobs_;
  std::list<std::thread> threads_;
  std::thread last_ended_;  // each thread that ends joins the one before it
  std::size_t idle_ = 0;
  bool finishing_ = false;
};

}  // namespace weir
