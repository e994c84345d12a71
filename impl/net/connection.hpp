#pragma once

#include <stop_token>

#include "base/url.hpp"
#include "net/fetcher.hpp"
#include "net/trust.hpp"

namespace weir::net {

// One request and its answer, with no redirect followed.
struct Hop {
  const Request& request;
  Url url;
  Fields headers;
  bool public_only = false;
  Millis time_left;
};

// A libcurl handle with the last connection that it made, which it keeps open. One thread uses it at a time.
class Connection {
 public:
  explicit Connection(Trust& trust);
  Connection(const Connection&) = delete;
  ~Connection();

  // The error does not name the address.
  Result<Response> exchange(const Hop& hop, std::stop_token stop);

 private:
  int perform(std::stop_token stop);

  Trust& trust_;
  void* multi_;
  void* easy_;
};

}  // namespace weir::net
