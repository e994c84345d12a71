#pragma once

#include <list>
#include <mutex>
#include <unordered_map>

#include "base/time.hpp"
#include "http/message.hpp"
#include "runtime/metrics.hpp"

namespace weir::api::newznab {

// A response that can be sent again as it is.
struct Answer {
  http::Response response;
  Instant expires;
  std::string version;  // of the shared state, read before the answer was made
  std::vector<prometheus::Counter*> counters;
  prometheus::Histogram* duration = nullptr;
};

// The most recently used answers, up to a size. Thread-safe, and never blocks for long.
class AnswerCache {
 public:
  explicit AnswerCache(std::size_t max_bytes) : max_bytes_(max_bytes) {}

  std::shared_ptr<const Answer> find(const std::string& request, Instant now, std::string_view version);
  void keep(std::string request, Answer answer);

 private:
  using Entries = std::list<std::pair<std::string, std::shared_ptr<const Answer>>>;

  void drop(Entries::iterator entry);

  std::mutex mutex_;
  std::size_t max_bytes_;
  std::size_t bytes_ = 0;
  Entries entries_;  // the last used first
  std::unordered_map<std::string_view, Entries::iterator> by_request_;
};

}  // namespace weir::api::newznab
