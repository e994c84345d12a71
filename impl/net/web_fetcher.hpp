#pragma once

#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <stop_token>

#include "net/fetcher.hpp"
#include "net/trust.hpp"

namespace weir::net {

class Connection;
struct Hop;

// The real fetcher. It follows redirects itself, so that each hop gets only its own host's credentials.
class WebFetcher final : public Fetcher {
 public:
  struct Options {
    std::map<std::string, Fields> site_headers;  // by host
    Strings allow_private_hosts;
  };

  explicit WebFetcher(Options options = {});
  ~WebFetcher() override;

  Result<Response> fetch(const Request& request) override;
  // Ends every transfer at once, and fails those that follow.
  void stop() { stop_.request_stop(); }
  bool is_stopping() const override { return stop_.stop_requested(); }

 private:
  struct Idle {
    std::string way;  // the route and the reach
    std::string origin;
    std::unique_ptr<Connection> connection;
  };

  Result<Response> follow(const Request& request);
  Result<Response> exchange(const Hop& hop);

  Options options_;
  Trust trust_;
  std::stop_source stop_;
  std::mutex mutex_;
  std::list<Idle> idle_;  // the last used first
};

}  // namespace weir::net
