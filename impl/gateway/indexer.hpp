#pragma once

#include "gateway/account.hpp"
#include "gateway/page.hpp"
#include "net/fetcher.hpp"
#include "runtime/metrics.hpp"
#include "runtime/tasks.hpp"

namespace weir::gateway {

struct Services {
  net::Fetcher& fetcher;
  store::SharedState& state;
  const Clock& clock;
  Metrics& metrics;
  Tasks& tasks;
};

struct Listing {
  feed::Feed feed;  // as it came, keys and all
  bool from_local = false;
};

// One upstream server: every request to it is charged, classified and counted here. Thread-safe.
class Indexer {
 public:
  struct Abilities {
    feed::Caps caps;  // see abilities_of()
    Instant expires;
    std::optional<Fault> outage;  // why its caps are only assumed, if that will pass
  };

  struct Counters {
    prometheus::Counter &hits, &pulls, &errors, &hit_limits, &pull_limits, &cache_hits, &cache_misses;
  };

  // It has an account of its own unless it is given the id of another.
  Indexer(config::IndexerSettings settings, const Services& services, const std::string& account = {});

  const config::IndexerSettings& settings() const { return settings_; }
  const Services& services() const { return services_; }
  const Redactor& redactor() const { return redactor_; }
  const Counters& counters() const { return counters_; }
  Account& account() { return account_; }

  // Asks for its caps when they are due, which is free. It never fails: the last known or the default ones serve.
  std::shared_ptr<const Abilities> abilities();
  // False once its settings or its answers have shown that it has only the other protocol.
  Result<bool> may_serve(Protocol protocol);

  // These two spend a hit, whatever the cache holds. A failure makes the indexer back off.
  Outcome<Listing> list(const Fields& query, Millis deadline);
  Outcome<Page> ask(const PageRequest& request, Millis deadline);

  // Free, and sent whatever is known or paused.
  Outcome<feed::Caps> ask_caps(Millis deadline, net::Response& response);

  std::string api_url(Fields query) const;
  net::Request request_for(std::string url, Millis deadline) const;
  Outcome<> spend(Use use);
  // What a response means that is not the one hoped for. A limit pauses `use`.
  Fault explain(const net::Response& response, const feed::ApiError* error, std::string_view complaint, Use use);

 private:
  Outcome<feed::Document> fetch_document(const Fields& query, Millis deadline, net::Response& response,
                                         const feed::TakeItem& take = {});
  Outcome<feed::Feed> fetch_feed(const Fields& query, Millis deadline, net::Response& response,
                                 const feed::TakeItem& take = {});
  std::shared_ptr<const Abilities> learn_abilities(const std::shared_ptr<const Abilities>& known);
  Result<> learn_protocols(const Page& page);
  void heed_allowance(Use use, const feed::Allowance& allowance);

  config::IndexerSettings settings_;
  Services services_;
  Redactor redactor_;
  Account account_;
  Counters counters_;
  std::mutex abilities_mutex_;  // held while they are fetched
  std::shared_ptr<const Abilities> abilities_;
};

}  // namespace weir::gateway
