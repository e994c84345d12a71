#pragma once

#include "delivery/journal.hpp"
#include "delivery/rule_cache.hpp"
#include "store/items.hpp"
#include "store/sources.hpp"

namespace weir::polling {

// Offers stored articles of one feed to the rules, oldest first, and queues or holds what they take.
void offer_to_rules(const delivery::Context& context, delivery::Journal& journal, const store::Source& source,
                    std::vector<store::Headline> articles);

// The same for the unread articles of a feed that is marked for judging. If some rule compares copies, all marked feeds
// are judged together, so that the best copy wins wherever it is listed.
void offer_marked_feeds(const delivery::Context& context, delivery::Journal& journal, store::Id first);

// The grab for an article, before a rule or a caller has given it its options.
store::Grab grab_for(const store::Source& source, const store::Item& item);

// Whether the ledger knows the article. If so, its new keys are claimed too, and a grab that is still waiting gets its
// link.
bool recognise(delivery::Journal& journal, const store::Source& source, const store::Item& item);

}  // namespace weir::polling
