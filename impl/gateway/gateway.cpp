#include "gateway/gateway.hpp"

#include <algorithm>
#include <set>

#include "gateway/categories.hpp"

namespace weir::gateway {
namespace {

tl::unexpected<Fault> unknown_item() {
  return fail(Fault(Reason::refused, "the id is unknown or has expired; search again", std::nullopt, no_such_item));
}

std::string_view after_colon(std::string_view id) { return id.substr(id.find(':') + 1); }

void add_abilities(feed::Caps& all, const feed::Caps& one) {
  for (const auto& [function, parameters] : one.searches) {
    Strings& known = all.searches[function];
    for (const auto& name : parameters) {
      if (std::ranges::count(known, name) == 0) known.push_back(name);
    }
  }
  std::set<int> ids;
  for (const auto& category : all.categories) ids.insert(category.id);
  for (const auto& category : one.categories) {
    if (!category.name.empty() && ids.insert(category.id).second) all.categories.push_back(category);
  }
}

}  // namespace

Gateway::Gateway(const config::GatewaySettings& settings, const Services& services)
    : services_(services), dedupe_by_title_(settings.dedupe_by_title) {
  for (const auto& indexer : settings.indexers) indexers_.emplace_back(indexer, services);
  services.metrics.before_scrape([this] { report_budgets(); });
}

void Gateway::report_budgets() {
  for (Indexer& indexer : indexers_) {
    for (const Use use : {Use::hit, Use::pull}) {
      if (indexer.account().limit(use) == 0) continue;
      const auto remaining = indexer.account().remaining(use);
      if (!remaining) return;
      services_.metrics.set({"stateless_hydra_limit_remaining", "What is left of a budget; absent without a limit."},
                            {{"indexer", indexer.settings().name}, {"kind", label_of(use)}},
                            static_cast<double>(*remaining));
    }
  }
}

bool Gateway::has_indexer(std::string_view name) const {
  return std::ranges::any_of(indexers_, [&](const Indexer& indexer) { return indexer.settings().name == name; });
}

Outcome<std::vector<Indexer*>> Gateway::select(const Audience& audience) {
  if (!std::ranges::all_of(audience.names, [&](const auto& name) { return has_indexer(name); })) {
    return fail(Fault(Reason::unavailable, "no enabled indexer has that name"));
  }
  std::vector<Indexer*> chosen;
  for (Indexer& indexer : indexers_) {
    const bool is_named = audience.names.empty() || std::ranges::count(audience.names, indexer.settings().name) > 0;
    if (is_named && indexer.settings().protocol.value_or(audience.protocol) == audience.protocol) {
      chosen.push_back(&indexer);
    }
  }
  return chosen;
}

Outcome<Indexer::Abilities> Gateway::abilities(const Audience& audience) {
  const auto indexers = TRY(select(audience));
  std::vector<std::shared_ptr<const Indexer::Abilities>> each(indexers.size());
  in_parallel(services_.tasks, indexers.size(), [&](std::size_t at) {
    if (indexers[at]->may_serve(audience.protocol).value_or(true)) each[at] = indexers[at]->abilities();
  });
  Indexer::Abilities all{.caps = {.searches = {{"search", {"q"}}}, .categories = standard_categories()},
                         .expires = services_.clock.instant() + 1s};  // any search may teach a protocol
  for (const auto& one : each) {
    if (one) add_abilities(all.caps, one->caps);
  }
  return all;
}

Outcome<Results> Gateway::search(const Audience& audience, const Query& query) {
  const auto indexers = TRY(select(audience));
  if (indexers.empty()) {
    const char* kind = audience.protocol == Protocol::usenet ? "Usenet" : "torrent";
    return fail(Fault(Reason::unavailable, fmt::format("no {} indexer is configured", kind)));
  }
  return search_indexers(indexers, query, audience.protocol, dedupe_by_title_, cache_, services_);
}

Outcome<Indexer*> Gateway::owner_of(std::string_view id) {
  for (Indexer& indexer : indexers_) {
    if (id.starts_with(indexer.settings().name + ':') && !after_colon(id).empty()) return &indexer;
  }
  return unknown_item();
}

Outcome<Results> Gateway::details(Protocol protocol, std::string_view id) {
  Indexer& indexer = *TRY(owner_of(id));
  const auto ticket = TRY(redeem_token(indexer, after_colon(id)));
  if (!ticket && is_token(after_colon(id))) return unknown_item();
  const std::string own_id = ticket ? indexer.redactor().unseal(ticket->source.id) : std::string(after_colon(id));
  const auto page =
      std::make_shared<const Page>(TRY(indexer.ask({{{"t", "details"}, {"id", own_id}}}, indexer.settings().timeout)));
  if (page->hits.empty()) return unknown_item();
  const auto fitting = std::ranges::find(page->hits, ticket ? ticket->protocol : protocol, &Hit::protocol);
  Results results{.offers = {{&indexer, {page, fitting == page->hits.end() ? page->hits.data() : &*fitting}}},
                  .total = 1};
  if (ticket) {  // an answer to details may spell the guid otherwise, or lack the link
    results.offers[0].id = id;
  } else {
    TRY(issue_tokens(results.offers, services_));
  }
  return results;
}

Outcome<Download> Gateway::download(std::string_view id) {
  Indexer& indexer = *TRY(owner_of(id));
  const auto ticket = TRY(redeem_token(indexer, after_colon(id)));
  return ticket ? gateway::download(indexer, *ticket) : unknown_item();
}

}  // namespace weir::gateway
