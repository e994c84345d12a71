#pragma once

#include "store/sources.hpp"
#include "subscription/subscription.hpp"

namespace weir::store {

struct StoredSubscription {
  Source source;
  subscription::Subscription document;
  std::string secret;         // sealed
  bool reviews_next = false;  // the next poll queues nothing by itself
  Time created_at;
  Time updated_at;
};
void read_row(Rows& rows, StoredSubscription& stored);

// One poll.
struct Run {
  std::string uid;
  Instant started_at;
  Instant finished_at;
  std::int64_t found = 0;
  std::int64_t accepted = 0;  // these two count new items only
  std::int64_t skipped = 0;
  std::string error;
  std::string warning;
};
void read_row(Rows& rows, Run& run);

std::vector<StoredSubscription> all_subscriptions(Sql& sql);  // by name
std::optional<StoredSubscription> find_subscription(Sql& sql, Id source);
std::optional<StoredSubscription> subscription_with_uid(Sql& sql, const std::string& uid);
// The source takes its name, address and interval from the document. Inserts both if its id is 0.
void save_subscription(Sql& sql, StoredSubscription& stored);
// With its source, hits and runs.
void remove_subscription(Sql& sql, Id source);

// The newest 1,000 are kept.
void add_run(Sql& sql, Id source, const Run& run);
std::vector<Run> latest_runs(Sql& sql, Id source, std::int64_t limit);
std::int64_t count_runs(Sql& sql, Id source);
std::int64_t remove_runs(Sql& sql, Id source);

}  // namespace weir::store
