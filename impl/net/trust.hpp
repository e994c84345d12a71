#pragma once

#include <chrono>
#include <memory>
#include <mutex>

struct x509_store_st;  // NOLINT(readability-identifier-naming): OpenSSL names it

namespace weir::net {

// The system's certificate authorities, shared by all connections. libcurl would read them again for each one, which
// costs far more than the request. Thread-safe.
class Trust {
 public:
  // For one transfer of a libcurl handle, which this must outlive.
  void apply_to(void* easy);

 private:
  std::shared_ptr<x509_store_st> current_store();

  std::mutex mutex_;
  std::shared_ptr<x509_store_st> store_;
  std::chrono::steady_clock::time_point read_at_;
};

}  // namespace weir::net
