#pragma once

#include "delivery/journal.hpp"
#include "sources/kind.hpp"
#include "store/hits.hpp"

namespace weir::polling {

// Whether the two would be offered the same items.
bool asks_the_same(const subscription::Subscription& one, const subscription::Subscription& other);

// Judges what a poll found, stores what is new, queues or holds what is accepted, and counts all that in the run.
void archive_candidates(const delivery::Context& context, delivery::Journal& journal,
                        const store::StoredSubscription& stored, sources::Candidates found, store::Run& run);

// Gives the hit a new grab, which is queued, or held for review if a reason is given.
store::Grab grab_hit(delivery::Journal& journal, const store::StoredSubscription& stored, store::Hit& hit,
                     const char* reason_to_hold, bool is_requeue = false);
// Makes the grab of a hit that still waits go by the subscription and the hit as they are now.
void update_waiting_grab(delivery::Journal& journal, const store::StoredSubscription& stored, const store::Hit& hit,
                         bool has_new_link);

}  // namespace weir::polling
