#pragma once

#include "cli/call.hpp"

// What several groups of commands look up or show.
namespace weir::cli {

// By id, path, name or address.
Result<Json> find_feed(Call& call, const std::string& wanted);
// With none wanted, all.
Result<Json> find_feeds(Call& call, const Strings& wanted);
std::string feed_route(const Json& feed, const char* rest = "");
Result<Json> find_rule(Call& call, const std::string& wanted);
Result<Json> find_category(Call& call, const std::string& wanted);
Result<Json> find_indexer(Call& call, const std::string& wanted);

// How long to sleep before asking the daemon again: briefly at first.
inline Millis pause_after(Millis waited) { return std::clamp(waited / 2, 5ms, 200ms); }

// The object in the file that FILE names.
Result<Json> json_file(Call& call);

Cell article_state(const Json& article);
Columns article_columns(bool with_feed);

inline constexpr Option limit_option{"--limit", Value::number,
                                     "How many to show; 0 is all (default: 50, or all in JSON)"};
// What --limit asks for, as a number that a route takes.
Result<std::int64_t> shown_at_most(Call& call);
// Says so if the list is longer than what was shown.
void say_how_many_more(const Call& call, std::int64_t total, const Json& shown);
// Cuts the list to --limit, and returns how many went.
Result<std::int64_t> keep_first(Call& call, Json& list);

}  // namespace weir::cli
