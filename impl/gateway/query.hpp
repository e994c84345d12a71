#pragma once

#include <limits>
#include <map>

#include "config/gateway_settings.hpp"
#include "feed/newznab.hpp"
#include "gateway/fault.hpp"

namespace weir::gateway {

using config::Protocol;
using Parameters = std::map<std::string, std::string>;  // lower-case names, trimmed values

// Which indexers a request is for.
struct Audience {
  Protocol protocol = Protocol::usenet;
  Strings names;  // empty is all
};

// Which of the merged results are wanted.
struct Selection {
  std::size_t offset = 0;
  std::size_t limit = 100;
  std::int64_t min_size = 0;
  std::int64_t max_size = std::numeric_limits<std::int64_t>::max();
  std::optional<Time> oldest;
  std::optional<Time> newest;
};

struct Query {
  std::string function;   // search, tvsearch, movie, music or book
  Parameters parameters;  // for the indexers: all but the function, the categories, the key and the paging
  std::vector<int> categories;
  Selection selection;
};

// The five search functions, each with the parameters to assume when an indexer's caps do not describe it.
const std::map<std::string, Strings>& standard_searches();
// What an indexer can do: its caps, if it gave any, overruled by its settings.
feed::Caps abilities_of(const config::IndexerSettings& indexer, std::optional<feed::Caps> stated);
// The request that asks this indexer the query, without key and paging, or why none can.
Outcome<Parameters> translate(const Query& query, const feed::Caps& abilities, const std::vector<int>& allowed);
bool names_an_id(const Parameters& parameters);

}  // namespace weir::gateway
