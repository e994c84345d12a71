#pragma once

#include "base/time.hpp"
#include "store/database.hpp"

namespace weir::store {

// The numbers are stored.
enum class Outcome { applied = 0, skipped = 1, failed = 2, held = 3 };

// A line of the activity log.
struct Event {
  Time at;
  std::string rule;
  std::string title;
  std::string info_hash;
  Outcome outcome = Outcome::applied;
  std::string detail;
};
void read_row(Rows& rows, Event& event);

// The log keeps the last 10,000.
void add_event(Sql& sql, const Event& event);
std::vector<Event> latest_events(Sql& sql, std::int64_t limit);

}  // namespace weir::store
