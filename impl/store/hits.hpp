#pragma once

#include <array>

#include "feed/feed.hpp"
#include "store/grabs.hpp"

namespace weir::store {

// It follows from the hit's grab: in review, dismissed, any other, or none.
enum class HitState { pending, queued, dismissed, skipped };
constexpr auto names_of(HitState /*value*/) { return std::array{"pending", "queued", "dismissed", "skipped"}; }

// An item of a subscription, in its archive.
struct Hit {
  std::string uid;
  Id source_id = 0;
  Instant discovered_at;  // the same for one poll, and later for each poll after it
  std::optional<Id> grab_id;
  std::string reason;  // why it was skipped
  std::string key;
  feed::Item entry;  // its title, link, date, duration, season, episode, size, type, category and attributes
  std::string password;
  std::string wanted;  // by the filter that skipped it
  std::string got;     // empty if that is the title
  // These two are read from the grab, and not saved.
  HitState state = HitState::skipped;
  std::string error;
};
void read_row(Rows& rows, Hit& hit);

struct HitQuery {
  std::optional<HitState> state;
  std::optional<Instant> until;
  std::int64_t limit = -1;
  std::int64_t offset = 0;
};

void save_hit(Sql& sql, const Hit& hit);
std::optional<Hit> find_hit(Sql& sql, const std::string& uid);
std::optional<Hit> hit_in_row(Sql& sql, Id row);                       // as find_titles gives it
std::vector<Hit> hits_of(Sql& sql, Id source, const HitQuery& query);  // newest first
std::vector<Hit> hits_with_waiting_grabs(Sql& sql, Id source);
// By state.
std::array<std::int64_t, 4> count_hits(Sql& sql, Id source, std::optional<Instant> until = {});
std::optional<Instant> newest_discovery(Sql& sql, Id source, std::optional<HitState> state = {});

// A subscription's memory of keys, which outlasts the hits. The result is the uid of the hit, if it had one, else
// empty.
std::optional<std::string> find_seen(Sql& sql, Id source, const std::string& key);
void note_seen(Sql& sql, Id source, const std::string& key, const std::string& hit);

// Drops the skipped and dismissed hits of every subscription that were found before then, and keeps their keys.
void compact_hits(Sql& sql, Instant before);
// Drops all but the pending hits, with their keys. Returns how many hits went.
std::int64_t clear_settled_hits(Sql& sql, Id source);

}  // namespace weir::store
