#include <atomic>

#include "store/database.hpp"
#include "store/shared_state.hpp"

namespace weir::store {
namespace {

class SqliteState final : public SharedState {
 public:
  SqliteState(Database& database, const Clock& clock, std::int64_t cache_bytes)
      : database_(database), clock_(clock), cache_bytes_(cache_bytes) {}

  Result<std::vector<std::optional<Value>>> get(Shelf shelf, const Strings& keys) override {
    const char* statement = shelf == Shelf::kept
                                ? "SELECT value, expires FROM gateway_values WHERE key = ? AND expires > ?"
                                : "SELECT value, expires FROM gateway_cache WHERE key = ? AND expires > ?";
    return database_.read([&, now = clock_.instant()](Sql& sql) {
      std::vector<std::optional<Value>> values(keys.size());
      for (std::size_t at = 0; at < keys.size(); ++at) {
        Rows rows = sql.query(statement, keys[at], now);
        if (!rows.next()) continue;
        Value& value = values[at].emplace();
        rows.read(value.bytes, value.expires);
      }
      return values;
    });
  }

  Result<> put(Shelf shelf, const Fields& entries, Millis lifetime) override {
    return database_.write([&, now = clock_.instant()](Sql& sql) {
      sql.run("DELETE FROM gateway_values WHERE expires <= ?", now);
      sql.run("DELETE FROM gateway_cache WHERE expires <= ?", now);
      for (const auto& [key, value] : entries) {
        if (shelf == Shelf::cached) {
          put_in_cache(sql, key, value, now + lifetime);
        } else {
          sql.run("REPLACE INTO gateway_values VALUES (?, ?, ?)", key, now + lifetime, Blob{value});
        }
      }
    });
  }

  Result<> erase(const std::string& kept_key) override {
    return database_.write([&](Sql& sql) { sql.run("DELETE FROM gateway_values WHERE key = ?", kept_key); });
  }

  Result<Usage> spend(const std::string& budget, std::int64_t limit, Time returns) override {
    const Time now = clock_.now();
    const auto look = [&](Sql& sql) {
      Usage usage;
      Rows rows = sql.query("SELECT sum(units), min(returns) FROM gateway_spending WHERE budget = ? AND returns > ?",
                            budget, now);
      if (rows.next()) rows.read(usage.used, usage.next_return);
      return usage;
    };
    if (limit == 0) return database_.read(look);
    return database_.write([&](Sql& sql) {
      if (const Usage usage = look(sql); usage.used >= limit) return usage;
      sql.run("DELETE FROM gateway_spending WHERE budget = ? AND returns <= ?", budget, now);
      sql.run("INSERT INTO gateway_spending VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET units = units + 1", budget,
              returns);
      Usage usage = look(sql);
      usage.granted = true;
      return usage;
    });
  }

  bool is_remote() const override { return false; }
  Result<std::string> lock(const std::string&, const std::string& owner, Millis) override { return owner; }
  Result<> unlock(const std::string&, const std::string&) override { return {}; }
  Result<std::string> version() override { return std::to_string(version_); }

  Result<> change_version() override {
    ++version_;
    return {};
  }

 private:
  // A row's `start` counts the bytes that were written before it, so one range holds the oldest rows that do not fit.
  void put_in_cache(Sql& sql, const std::string& key, const std::string& value, Instant expires) const {
    const auto start =
        sql.first<std::int64_t>(
               "SELECT start + length(key) + length(value) FROM gateway_cache ORDER BY start DESC LIMIT 1")
            .value_or(0);
    sql.run("DELETE FROM gateway_cache WHERE start < ?", start + std::ssize(key) + std::ssize(value) - cache_bytes_);
    sql.run("REPLACE INTO gateway_cache VALUES (?, ?, ?, ?)", start, key, expires, Blob{value});
  }

  Database& database_;
  const Clock& clock_;
  std::int64_t cache_bytes_;
  std::atomic<int> version_ = 0;
};

}  // namespace

std::unique_ptr<SharedState> sqlite_state(Database& database, const Clock& clock, std::int64_t cache_bytes) {
  return std::make_unique<SqliteState>(database, clock, cache_bytes);
}

}  // namespace weir::store
