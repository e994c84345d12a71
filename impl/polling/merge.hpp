#pragma once

#include <set>

#include "delivery/journal.hpp"
#include "store/items.hpp"
#include "store/sources.hpp"

namespace weir::polling {

// Merges a fetch into the stored articles by guid, and keeps the newest `max_articles`. Returns those that the rules
// have not seen as they are now. What is left of `fetched` is for the caller to free, outside the transaction.
std::vector<store::Headline> merge_articles(delivery::Journal& journal, const store::Source& source,
                                            std::vector<feed::Item>& fetched, std::size_t max_articles);

// The guids that the feed still lists, but that the program it was imported from had dealt with and dropped.
std::set<std::string> dropped_before_import(store::Sql& sql, const store::Source& source,
                                            const std::vector<feed::Item>& fetched, Time dealt_with_until);
// Trimmed articles too.
void mark_guids_read(store::Sql& sql, const store::Source& source, const std::set<std::string>& guids);

}  // namespace weir::polling
