#include "store/redis.hpp"

#include <hiredis/hiredis.h>
#include <poll.h>

#include <utility>

#include "base/time.hpp"
#include "base/url.hpp"
#include "runtime/log.hpp"

namespace weir::store {
namespace {

constexpr int most_redis_links = 16;
constexpr Seconds redis_patience = 2s;  // for connecting, and for each reply

std::optional<std::string> text_of_reply(const redisReply& reply) {
  if (reply.type == REDIS_REPLY_INTEGER) return std::to_string(reply.integer);
  return reply.str == nullptr ? std::nullopt : std::optional(std::string(reply.str, reply.len));
}

Result<Redis::Reply> send_command(redisContext* link, const std::vector<std::string_view>& command) {
  std::vector<const char*> words;
  std::vector<std::size_t> sizes;
  for (const auto word : command) {
    words.push_back(word.data());
    sizes.push_back(word.size());
  }
  void* received = redisCommandArgv(link, static_cast<int>(words.size()), words.data(), sizes.data());
  const std::unique_ptr<redisReply, void (*)(void*)> reply(static_cast<redisReply*>(received), freeReplyObject);
  if (!reply) return fail(Errc::storage, "Redis does not answer: {}", link->errstr);
  if (reply->type == REDIS_REPLY_ERROR) return fail(Errc::storage, "Redis refused: {}", one_line(reply->str));
  if (reply->type != REDIS_REPLY_ARRAY) return Redis::Reply{text_of_reply(*reply)};
  Redis::Reply elements;
  for (std::size_t at = 0; at < reply->elements; ++at) elements.push_back(text_of_reply(*reply->element[at]));
  return elements;
}

// An idle connection has something to read only when the server has closed it.
bool was_closed(const redisContext& link) {
  pollfd socket{.fd = link.fd, .events = POLLIN};
  return ::poll(&socket, 1, 0) != 0;
}

}  // namespace

Result<RedisAddress> parse_redis_url(std::string_view url) {
  const auto parsed = parse_url(url);
  if (parsed && parsed->scheme == "rediss") {
    return fail(Errc::invalid, "redis_url: TLS (rediss://) is not supported; reach Redis through a local TLS tunnel");
  }
  const auto malformed = fail(Errc::invalid, "redis_url must be redis://[[user]:password@]host[:port][/database]");
  if (!parsed || parsed->scheme != "redis") return malformed;
  const auto rest = std::string_view(parsed->text).substr(std::string_view("redis://").size());
  const auto path = rest.substr(rest.find('/') + 1);
  const auto database = path.empty() ? 0 : parse_number<int>(path).value_or(-1);
  if (database < 0) return malformed;
  const bool has_user = rest.find('@') != std::string_view::npos;
  return RedisAddress{.host = parsed->host,
                      .port = parsed->port == 0 ? RedisAddress().port : parsed->port,
                      .user = has_user ? percent_decode(rest.substr(0, rest.find_first_of(":@"))) : "",
                      .password = parsed->password,
                      .database = database};
}

Result<Redis::Reply> Redis::call(const std::vector<std::string_view>& command) {
  auto reply = call_on_free_link(command);
  const std::lock_guard lock(mutex_);
  if (std::exchange(failing_, !reply) != !reply) {
    reply ? log::info("Redis answers again") : log::error("{}", reply.error().message);
  }
  return reply;
}

Result<Redis::Reply> Redis::call_on_free_link(const std::vector<std::string_view>& command) {
  Link link(nullptr, redisFree);
  std::unique_lock lock(mutex_);
  // A burst may queue for long, but nothing should while Redis is known to be down.
  if (!freed_.wait_for(lock, failing_ ? redis_patience : 5 * redis_patience,
                       [&] { return busy_ < most_redis_links; })) {
    return fail(Errc::storage, "Redis does not answer: every connection is waiting");
  }
  ++busy_;
  if (!idle_.empty()) {
    link = std::move(idle_.back());
    idle_.pop_back();
  }
  lock.unlock();

  const Result<> connected = link && !was_closed(*link) ? Result<>() : connect(link);
  auto reply = connected.and_then([&] { return send_command(link.get(), command); });

  lock.lock();
  --busy_;
  if (reply) idle_.push_back(std::move(link));
  freed_.notify_one();
  return reply;
}

Result<> Redis::connect(Link& link) const {
  const timeval patience{.tv_sec = redis_patience.count()};
  link.reset(redisConnectWithTimeout(address_.host.c_str(), address_.port, patience));
  if (!link || link->err != 0 || redisSetTimeout(link.get(), patience) != REDIS_OK) {
    return fail(Errc::storage, "Redis cannot be reached at {}:{}: {}", address_.host, address_.port,
                link ? link->errstr : "out of memory");
  }
  if (!address_.user.empty()) {
    TRY(send_command(link.get(), {"AUTH", address_.user, address_.password}));
  } else if (!address_.password.empty()) {
    TRY(send_command(link.get(), {"AUTH", address_.password}));
  }
  if (address_.database != 0) TRY(send_command(link.get(), {"SELECT", std::to_string(address_.database)}));
  return {};
}

}  // namespace weir::store
