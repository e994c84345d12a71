#pragma once

#include "config/gateway_settings.hpp"
#include "gateway/fault.hpp"
#include "store/shared_state.hpp"

namespace weir::gateway {

// Searches and details spend hits, and downloads spend pulls.
enum class Use { hit, pull };

inline const char* label_of(Use use) { return use == Use::hit ? "api" : "nzb"; }

// When a unit that is spent now comes back. A reset time that daylight saving skips keeps the earlier offset, and one
// that it repeats counts the first time.
Time return_time(const config::IndexerSettings& indexer, Time now);

// The same for the same API address and key, however the address is spelled.
std::string account_id(const config::IndexerSettings& indexer);

// The budgets and pauses of one key at one API address. They are all in the shared state, so any two Accounts with
// one id, in any process, are the same account. Thread-safe.
class Account {
 public:
  Account(const config::IndexerSettings& indexer, std::string id, store::SharedState& state, const Clock& clock);

  const std::string& id() const { return id_; }
  std::int64_t limit(Use use) const { return use == Use::hit ? indexer_.hit_limit : indexer_.pull_limit; }
  Result<std::int64_t> remaining(Use use);

  // Whether spend() would succeed.
  Outcome<> check(Use use);
  Outcome<> spend(Use use);

  // The indexer said that a limit is reached. Returns the fault to report.
  Fault pause(Use use, std::string message, std::optional<Seconds> wait);
  // A search failed. Each failure in a row pauses for longer, and never for less than `at_least`.
  Fault back_off(std::string message, Seconds at_least);
  Result<> note_success();

 private:
  struct Pause {
    Time until;
    int failures = 0;  // in a row; 0 for a limit
  };

  std::string key(const char* kind, Use use) const;
  Result<std::optional<Pause>> read_pause(Use use);
  Fault write_pause(Use use, const Pause& pause, Fault fault);
  Outcome<> check_pause(Use use);

  const config::IndexerSettings& indexer_;
  store::SharedState& state_;
  const Clock& clock_;
  std::string id_;
};

}  // namespace weir::gateway
