#include "base/crypto.hpp"
#include "store/redis.hpp"
#include "store/shared_state.hpp"

namespace weir::store {
namespace {

constexpr std::string_view get_script = R"lua(
local found = {}
for at, key in ipairs(KEYS) do
  found[2 * at - 1] = redis.call('GET', key)
  found[2 * at] = redis.call('PTTL', key)
end
return found)lua";

constexpr std::string_view put_script = R"lua(
for at, key in ipairs(KEYS) do redis.call('SET', key, ARGV[at + 1], 'PX', ARGV[1]) end)lua";

// A budget is a hash from the time at which units come back to their number. It has no expiry of its own, so that no
// volatile-* eviction policy can drop it.
constexpr std::string_view spend_script = R"lua(
local now, limit, returns = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
local used, first = 0, nil
local spent = redis.call('HGETALL', KEYS[1])
for at = 1, #spent, 2 do
  local time = tonumber(spent[at])
  if time <= now then
    redis.call('HDEL', KEYS[1], spent[at])
  else
    used, first = used + tonumber(spent[at + 1]), math.min(first or time, time)
  end
end
if used >= limit then return {0, used, first or 0} end
redis.call('HINCRBY', KEYS[1], ARGV[3], 1)
return {1, used + 1, math.min(first or returns, returns)})lua";

constexpr std::string_view lock_script = R"lua(
redis.call('SET', KEYS[1], ARGV[1], 'NX', 'PX', ARGV[2])
return redis.call('GET', KEYS[1]))lua";

constexpr std::string_view unlock_script = R"lua(
if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end)lua";

class RedisState final : public SharedState {
 public:
  RedisState(RedisAddress address, const Clock& clock) : redis_(std::move(address)), clock_(clock) {}

  Result<std::vector<std::optional<Value>>> get(Shelf, const Strings& keys) override {
    auto reply = TRY(run(get_script, keys, {}));
    std::vector<std::optional<Value>> values(keys.size());
    for (std::size_t at = 0; at < keys.size(); ++at) {
      auto& bytes = reply.at(2 * at);
      if (bytes) values[at] = {*std::move(bytes), clock_.instant() + Millis(number(reply, 2 * at + 1))};
    }
    return values;
  }

  Result<> put(Shelf, const Fields& entries, Millis lifetime) override {
    const std::string millis = std::to_string(lifetime.count());
    Strings keys;
    std::vector<std::string_view> arguments{millis};
    for (const auto& [key, value] : entries) {
      keys.push_back(key);
      arguments.emplace_back(value);
    }
    return run(put_script, keys, arguments).map(ignore);
  }

  Result<> erase(const std::string& kept_key) override { return redis_.call({"DEL", prefixed(kept_key)}).map(ignore); }

  Result<Usage> spend(const std::string& budget, std::int64_t limit, Time returns) override {
    const Strings arguments{std::to_string(unix_seconds(clock_.now())), std::to_string(limit),
                            std::to_string(unix_seconds(returns))};
    const auto reply = TRY(run(spend_script, {budget}, {arguments.begin(), arguments.end()}));
    return Usage{number(reply, 0) == 1, number(reply, 1), Time(Seconds(number(reply, 2)))};
  }

  bool is_remote() const override { return true; }

  Result<std::string> lock(const std::string& key, const std::string& owner, Millis lifetime) override {
    const std::string millis = std::to_string(std::max(lifetime, 1ms).count());
    return TRY(run(lock_script, {key}, {owner, millis})).at(0).value_or("");
  }

  Result<> unlock(const std::string& key, const std::string& owner) override {
    return run(unlock_script, {key}, {owner}).map(ignore);
  }

  Result<std::string> version() override {
    if (auto known = TRY(redis_.call({"GET", prefixed("version")})).at(0)) return *std::move(known);
    return lock("version", random_uuid(), 24h * 30);
  }

  Result<> change_version() override { return erase("version"); }

 private:
  static void ignore(const Redis::Reply&) {}
  static std::string prefixed(const std::string& key) { return "stateless_hydra:" + key; }
  static std::int64_t number(const Redis::Reply& reply, std::size_t at) {
    return parse_number(reply.at(at).value_or("")).value_or(0);
  }

  Result<Redis::Reply> run(std::string_view script, Strings keys, const std::vector<std::string_view>& arguments) {
    const std::string count = std::to_string(keys.size());
    std::vector<std::string_view> command{"EVAL", script, count};
    for (auto& key : keys) command.emplace_back(key = prefixed(key));
    command.insert(command.end(), arguments.begin(), arguments.end());
    return redis_.call(command);
  }

  Redis redis_;
  const Clock& clock_;
};

}  // namespace

Result<std::unique_ptr<SharedState>> redis_state(std::string_view url, const Clock& clock) {
  return std::make_unique<RedisState>(TRY(parse_redis_url(url)), clock);
}

}  // namespace weir::store
