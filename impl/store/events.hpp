#pragma once

#include <array>

#include "base/time.hpp"
#include "store/database.hpp"

namespace weir::store {

// The numbers are stored.
enum class Outcome { applied = 0, skipped = 1, failed = 2, held = 3 };

inline const char* name_of(Outcome outcome) {
  return std::array{"applied", "skipped", "failed", "held"}.at(static_cast<std::size_t>(outcome));
}

// The last two make up the audit log.
enum class Action { rss_add = 0, subscription_add = 1, requeue = 2, change = 3 };

inline const char* name_of(Action action) {
  return std::array{"rss_add", "subscription_add", "requeue", "change"}.at(static_cast<std::size_t>(action));
}

// A line of the activity log.
struct Event {
  Time at;
  std::string rule;
  std::string title;
  std::string info_hash;
  Outcome outcome = Outcome::applied;
  std::string detail;
  Action action = Action::rss_add;
};
void read_row(Rows& rows, Event& event);

// The log keeps the last 10,000, and the audit log its own last 10,000 among the older ones.
void add_event(Sql& sql, const Event& event);
std::vector<Event> latest_events(Sql& sql, std::int64_t limit);
std::vector<Event> latest_audit_events(Sql& sql, std::int64_t limit);

}  // namespace weir::store
