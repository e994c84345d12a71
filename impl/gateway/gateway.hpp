#pragma once

#include <list>

#include "gateway/download.hpp"
#include "gateway/search.hpp"

namespace weir::gateway {

// Many indexers as one. Calls block, and any number of threads may call at once.
class Gateway {
 public:
  Gateway(const config::GatewaySettings& settings, const Services& services);

  const Services& services() const { return services_; }
  bool has_indexer(std::string_view name) const;

  // What any of the audience can do, and until when that holds.
  Outcome<Indexer::Abilities> abilities(const Audience& audience);
  Outcome<Results> search(const Audience& audience, const Query& query);
  // These two take a result's id. Details also takes INDEXER:ID with the indexer's own id.
  Outcome<Results> details(Protocol protocol, std::string_view id);
  Outcome<Download> download(std::string_view id);

 private:
  Outcome<std::vector<Indexer*>> select(const Audience& audience);
  Outcome<Indexer*> owner_of(std::string_view id);
  void report_budgets();

  Services services_;
  bool dedupe_by_title_;
  std::list<Indexer> indexers_;
  PageCache cache_;
};

}  // namespace weir::gateway
