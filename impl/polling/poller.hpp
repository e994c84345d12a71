#pragma once

#include "delivery/outbox.hpp"
#include "feed/feed.hpp"
#include "store/sources.hpp"

namespace weir::polling {

// One poll of a rule feed, from the request to the transaction that holds its articles, verdicts and grabs.
// Thread-safe.
class Poller {
 public:
  Poller(const delivery::Context& context, delivery::Egress& egress, delivery::Outbox& outbox)
      : context_(context), egress_(egress), outbox_(outbox) {}

  // A failed fetch is stored on the feed, so an error here is the database's.
  Result<> poll(store::Id id, std::stop_token stop);
  // Offers the unread articles of every feed whose rules have changed, with no fetch.
  Result<> judge_again(std::stop_token stop);

 private:
  struct Fetched {
    delivery::Egress::Turn turn;
    std::optional<feed::Feed> feed;  // none if it has not changed
    std::string etag, last_modified, digest;
    bool from_local = false;
  };

  Result<Fetched> fetch(const store::Source& source, Engine engine);
  void record_success(delivery::Journal& journal, store::Source& source, Fetched& fetched);
  void record_failure(delivery::Journal& journal, store::Source& source, const Error& error);

  const delivery::Context& context_;
  delivery::Egress& egress_;
  delivery::Outbox& outbox_;
};

}  // namespace weir::polling
