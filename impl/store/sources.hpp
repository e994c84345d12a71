#pragma once

#include "base/text.hpp"
#include "base/time.hpp"
#include "store/database.hpp"

namespace weir::store {

// Something that is polled: a rule feed, or the schedule and state of a subscription.
struct Source {
  Id id = 0;
  std::string uid;
  std::string path;  // Folder\Name, or a subscription's name
  std::string url;
  std::string scope;  // within which its guids are unique. It outlives the source, under each address that it had
  Seconds interval{};
  std::string title;
  std::optional<Time> last_poll;
  std::optional<Time> retry_at;  // replaces the interval once: the end of a rate limit, or a subscription's own time
  std::string last_error;
  int failures = 0;            // in a row
  bool primed = false;         // it has had a good fetch
  bool is_local = false;       // that fetch went to a loopback or private address
  bool needs_judging = false;  // its stored articles have not met the present rules
  std::string etag;
  std::string last_modified;
  std::string digest;  // of the last body that was stored
  bool is_subscription = false;
  bool enabled = true;

  std::string name() const { return path.substr(path.rfind('\\') + 1); }
  std::optional<Time> next_poll() const { return retry_at || !last_poll ? retry_at : *last_poll + interval; }
};
void read_row(Rows& rows, Source& source);

std::vector<Source> every_source(Sql& sql);
std::optional<Source> find_source(Sql& sql, Id id);
// The next four know rule feeds only.
std::vector<Source> all_sources(Sql& sql);  // by path
std::optional<Source> source_with_url(Sql& sql, const std::string& url);
std::optional<Source> source_at(Sql& sql, const std::string& path);
std::vector<Source> sources_within(Sql& sql, const std::string& path);  // at the path or below it
// Inserts it if its id is 0.
void save_source(Sql& sql, Source& source);
void remove_source(Sql& sql, Id id);

std::optional<std::string> scope_of_url(Sql& sql, const std::string& url);
void remember_scope(Sql& sql, const Source& source);

void mark_for_judging(Sql& sql, const Strings& urls);
std::vector<Id> sources_to_judge(Sql& sql);

Strings all_folders(Sql& sql);
bool is_folder(Sql& sql, const std::string& path);
void add_folder(Sql& sql, const std::string& path);
// Takes the folder and those below it away, and returns their paths.
Strings remove_folders(Sql& sql, const std::string& path);

void save_host_hold(Sql& sql, const std::string& host, Time until);
// Those that have not ended; the rest are forgotten.
std::vector<std::pair<std::string, Time>> current_host_holds(Sql& sql, Time now);

}  // namespace weir::store
