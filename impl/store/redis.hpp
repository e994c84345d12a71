#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"

struct redisContext;  // NOLINT(readability-identifier-naming): hiredis names it

namespace weir::store {

struct RedisAddress {
  std::string host;
  int port = 6379;
  std::string user;
  std::string password;
  int database = 0;
};

// redis://[[user]:password@]host[:port][/database]
Result<RedisAddress> parse_redis_url(std::string_view url);

// A few blocking connections to one server, made when needed and dropped when they break. Thread-safe.
class Redis {
 public:
  // One reply, or the elements of an array. Numbers come as text, and nil as nothing.
  using Reply = std::vector<std::optional<std::string>>;

  explicit Redis(RedisAddress address) : address_(std::move(address)) {}

  Result<Reply> call(const std::vector<std::string_view>& command);

 private:
  using Link = std::unique_ptr<redisContext, void (*)(redisContext*)>;

  Result<Reply> call_on_free_link(const std::vector<std::string_view>& command);
  Result<> connect(Link& link) const;

  RedisAddress address_;
  std::mutex mutex_;
  std::condition_variable freed_;
  std::vector<Link> idle_;
  int busy_ = 0;
  bool failing_ = false;
};

}  // namespace weir::store
