#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/time.hpp"

namespace weir::store {

class Database;

// What the gateway remembers: expiring values and budgets. Thread-safe. Every error is Errc::storage.
class SharedState {
 public:
  // A cached value may be dropped early to make room.
  enum class Shelf { kept, cached };

  struct Value {
    std::string bytes;
    Instant expires;
  };

  struct Usage {
    bool granted = false;
    std::int64_t used = 0;
    Time next_return;  // when the first of the spent units comes back
  };

  virtual ~SharedState() = default;

  virtual Result<std::vector<std::optional<Value>>> get(Shelf shelf, const Strings& keys) = 0;
  virtual Result<> put(Shelf shelf, const Fields& entries, Millis lifetime) = 0;
  virtual Result<> erase(const std::string& kept_key) = 0;
  // Atomically takes one unit, which comes back at `returns`, unless `limit` are out. A limit of 0 only looks.
  virtual Result<Usage> spend(const std::string& budget, std::int64_t limit, Time returns) = 0;

  // Whether other processes use it too. If not, version() cannot block and lock() always succeeds.
  virtual bool is_remote() const = 0;
  // Takes the lock for `owner` if it is free. Returns who has it.
  virtual Result<std::string> lock(const std::string& key, const std::string& owner, Millis lifetime) = 0;
  virtual Result<> unlock(const std::string& key, const std::string& owner) = 0;
  // Differs after change_version(), and after the state was wiped.
  virtual Result<std::string> version() = 0;
  virtual Result<> change_version() = 0;

  // Why it cannot be reached at present, if it cannot.
  Result<> check() {
    TRY(version());
    return {};
  }
};

inline constexpr std::int64_t default_cache_bytes = 64 << 20;

std::unique_ptr<SharedState> sqlite_state(Database& database, const Clock& clock,
                                          std::int64_t cache_bytes = default_cache_bytes);
// Fails only for a bad address: it connects when it is used.
Result<std::unique_ptr<SharedState>> redis_state(std::string_view url, const Clock& clock);

}  // namespace weir::store
