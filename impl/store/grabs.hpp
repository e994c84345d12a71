#pragma once

#include "base/add_options.hpp"
#include "base/time.hpp"
#include "payload/payload.hpp"
#include "store/database.hpp"

namespace weir::store {

// The numbers are stored.
enum class GrabState {
  queued = 0,     // in the outbox
  review = 1,     // waits for a person
  delivered = 2,  // a client took it
  already = 3,    // a client had it, or another grab is the same thing
  refused = 4,    // the thing itself is bad
  dismissed = 5,  // a person said no
};

// Why a grab was last sent to review.
enum class Hold { none = 0, backlog = 1, orphaned = 2, unreachable = 3, suspect = 4 };

enum class Origin { rule = 0, manual = 1, subscription = 2 };

// One wanted thing, from the verdict on. It outlives its item, its source and its rule.
struct Grab {
  Id id = 0;
  GrabState state = GrabState::queued;
  Hold hold = Hold::none;
  std::string reason;       // why it waits or was not added
  std::string key;          // tells a client's entry, or a staged file, to be this grab
  std::string ledger_keys;  // of a manual download, which claims them only once it has worked
  std::optional<Id> source_id;
  std::optional<Id> item_id;
  std::optional<Id> rule_id;
  std::string rule;  // or the name of the subscription
  bool is_backlog = false;
  std::string title;
  std::string link;
  bool from_local = false;  // its link may lead to a local address
  std::string info_hash;    // the feed's claim until there is a payload
  std::int64_t size = 0;
  AddOptions options;
  Time created_at;
  Time changed_at;  // when it entered its state
  int attempts = 0;
  Time next_attempt;
  std::optional<payload::Kind> kind;  // set once the payload is kept
  // While it is unsettled, these are the intent: this client may have it, at this path. Afterwards, where it went.
  std::string client;
  std::string client_path;
  Origin origin = Origin::rule;
  bool is_requeue = false;   // goes past the ledger
  bool is_download = false;  // its link may be a file of any size, which Weir downloads itself

  bool is_manual() const { return origin == Origin::manual; }
  // In the outbox, but not due before its first attempt: a better copy may yet replace it.
  std::optional<Time> waits_until(Time now) const {
    return state == GrabState::queued && attempts == 0 && next_attempt > now ? std::optional(next_attempt)
                                                                             : std::nullopt;
  }
  bool is_settled() const { return state != GrabState::queued && state != GrabState::review; }
};
void read_row(Rows& rows, Grab& grab);

// Inserts it if its id is 0.
void save_grab(Sql& sql, Grab& grab);
void remove_grab(Sql& sql, Id id);
std::optional<Grab> find_grab(Sql& sql, Id id);

// Oldest first. A negative limit is none.
std::vector<Grab> grabs_in(Sql& sql, GrabState state, std::int64_t limit = -1, std::int64_t offset = 0);
// Each part that is set narrows it.
struct GrabFilter {
  std::optional<std::vector<Id>> ids;
  std::optional<std::string> rule;
  std::optional<Id> until;  // the highest id that the caller has seen
};
// Those that a person can decide on, which a manual download is not.
std::vector<Grab> grabs_within(Sql& sql, GrabState state, const GrabFilter& filter);
std::int64_t count_grabs_in(Sql& sql, GrabState state);
std::int64_t count_delivered_since(Sql& sql, Time since);
std::vector<Grab> grabs_of_rule(Sql& sql, Id rule, GrabState state);
std::vector<Grab> grabs_of_source(Sql& sql, Id source, GrabState state);
// How many old articles the rule has taken by itself since then.
std::int64_t count_backlog_taken(Sql& sql, Id rule, Time since);
// For each torrent that a client was given or had, the first such grab.
std::vector<Grab> delivered_torrents(Sql& sql);

// Makes the failed grabs of one source, or of all, due at once. Returns how many had to wait.
std::int64_t retry_grabs(Sql& sql, std::optional<Id> source);
// Returns how many delivered grabs changed. Waiting ones follow a new name, but keep one that is only removed.
std::int64_t relabel_grabs(Sql& sql, const std::string& category, const std::string& new_name);

// How the grab of a subscription is fetched. It is kept until the grab is settled.
struct Recipe {
  std::string kind;  // of the source, which may have its own way. Empty for a plain link
  std::string media_type;
  Strings mirrors;      // tried in turn when the link fails
  Fields attributes;    // of its hit
  std::string api_url;  // the server that the secret is for
  std::string secret;   // sealed
  // The save path that holds a part of the file, and which version of the file that is.
  std::optional<std::string> staged_in;
  std::string staged_version;
};

void save_recipe(Sql& sql, Id grab, const Recipe& recipe);
Recipe recipe_of(Sql& sql, Id grab);
void remove_recipe(Sql& sql, Id grab);

void save_payload(Sql& sql, Grab& grab, const payload::Payload& payload);
std::optional<payload::Payload> payload_of(Sql& sql, const Grab& grab);
void remove_payload(Sql& sql, Id grab);

}  // namespace weir::store
