#pragma once

#include "delivery/journal.hpp"
#include "store/items.hpp"
#include "store/sources.hpp"

namespace weir::polling {

// Merges a fetch into the stored articles by guid, and keeps the newest `max_articles`. Returns those that the rules
// have not seen as they are now.
std::vector<store::Headline> merge_articles(delivery::Journal& journal, const store::Source& source,
                                            std::vector<feed::Item> fetched, std::size_t max_articles);

}  // namespace weir::polling
