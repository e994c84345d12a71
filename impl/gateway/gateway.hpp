#pragma once

#include "gateway/download.hpp"
#include "gateway/search.hpp"

namespace weir::gateway {

// How a subscription reaches an indexer.
struct Access {
  std::string url;  // of the API, with no query
  std::string key;
  std::optional<Route> route;  // in place of the indexer's proxy
};

// Many indexers as one. Calls block, and any number of threads may call at once.
class Gateway {
 public:
  Gateway(const config::GatewaySettings& settings, const Services& services);

  const Services& services() const { return services_; }
  bool has_indexer(std::string_view name) const;
  Indexers all() const;

  // What any of the audience can do, and until when that holds.
  Outcome<Indexer::Abilities> abilities(const Audience& audience);
  Outcome<Results> search(const Audience& audience, const Query& query);
  // These two take a result's id. Details also takes INDEXER:ID with the indexer's own id.
  Outcome<Results> details(Protocol protocol, std::string_view id);
  Outcome<Download> download(std::string_view id);

  // These three bypass the cache and the tokens. They share the budgets, pauses and settings of the indexer with the
  // same origin and key, if there is one; where there are several, of the one with the same path.
  Outcome<Listing> list(const Access& access, const Fields& query);
  Outcome<feed::Caps> stated_caps(const Access& access);
  Outcome<payload::Payload> pull(const Access& access, const std::string& link, bool from_local);

  // Replaces the indexers that are not from the YAML files. Of each, the name, address, key and categories count.
  void define_indexers(const std::vector<config::IndexerSettings>& defined);

 private:
  std::shared_ptr<Indexer> make_indexer(const Access& access, const Indexers& kin,
                                        const config::IndexerSettings* defined = nullptr) const;
  Outcome<Indexers> select(const Audience& audience) const;
  Outcome<std::shared_ptr<Indexer>> owner_of(std::string_view id) const;
  void report_budgets();

  Services services_;
  config::IndexerSettings defaults_;
  bool dedupe_by_title_;
  Indexers configured_;
  mutable std::mutex mutex_;
  Indexers all_;
  PageCache cache_;
};

}  // namespace weir::gateway
