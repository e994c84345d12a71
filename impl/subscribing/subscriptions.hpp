#pragma once

#include "polling/pipeline.hpp"
#include "store/events.hpp"
#include "store/subscriptions.hpp"

// What can be done with a subscription. Each operation is one transaction.
namespace weir::subscribing {

using polling::Pipeline;
using store::StoredSubscription;

// A subscription as it is given for saving.
struct Draft {
  subscription::Subscription document;
  std::optional<std::string> api_key;  // left out, the stored one stays for as long as the server is the same
  std::string indexer_uid;             // a defined indexer, which supplies what the draft lacks
};

Result<StoredSubscription> find_subscription(store::Sql& sql, const std::string& uid);

Result<StoredSubscription> create_subscription(Pipeline& pipeline, const Draft& draft);
// The same inside a transaction. The caller tells the scheduler afterwards.
Result<StoredSubscription> store_draft(Pipeline& pipeline, delivery::Journal& journal, StoredSubscription stored,
                                       Draft draft);
Result<StoredSubscription> replace_subscription(Pipeline& pipeline, const std::string& uid, const Draft& draft);
// The copy is switched off, and has the key but no history.
Result<StoredSubscription> duplicate_subscription(Pipeline& pipeline, const std::string& uid);
Result<StoredSubscription> switch_subscription(Pipeline& pipeline, const std::string& uid, bool enabled);
Result<> remove_subscription(Pipeline& pipeline, const std::string& uid);
// In the background, whether it is switched on or not.
Result<> poll_now(Pipeline& pipeline, const std::string& uid);

// Its next poll reads the whole source again, and holds what is new for review.
void look_afresh(StoredSubscription& stored);
void audit(delivery::Journal& journal, store::Action action, const std::string& subject, const std::string& title,
           const std::string& detail);

}  // namespace weir::subscribing
