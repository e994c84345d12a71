#include "gateway/gateway.hpp"

#include <algorithm>
#include <set>

#include "base/url.hpp"
#include "gateway/categories.hpp"

namespace weir::gateway {
namespace {

tl::unexpected<Fault> unknown_item() {
  return fail(Fault(Reason::refused, "the id is unknown or has expired; search again", std::nullopt, no_such_item));
}

std::string_view after_colon(std::string_view id) { return id.substr(id.find(':') + 1); }

// The indexer whose account these settings belong to, or null.
Indexer* same_account(const config::IndexerSettings& wanted, const Indexers& indexers) {
  const auto origin = [](const std::string& url) { return parse_url(url).value_or(Url{}).origin(); };
  std::map<std::string, Indexer*> alike;  // by account
  for (const auto& indexer : indexers) {
    if (indexer->settings().key != wanted.key || origin(indexer->settings().url) != origin(wanted.url)) continue;
    if (account_id(indexer->settings()) == account_id(wanted)) return indexer.get();
    alike.emplace(indexer->account().id(), indexer.get());
  }
  return alike.size() == 1 ? alike.begin()->second : nullptr;
}

bool has_name(const Indexers& indexers, std::string_view name) {
  return std::ranges::any_of(indexers, [&](const auto& indexer) { return indexer->settings().name == name; });
}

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
    : services_(services), defaults_(settings.defaults), dedupe_by_title_(settings.dedupe_by_title) {
  for (const auto& indexer : settings.indexers) configured_.push_back(std::make_shared<Indexer>(indexer, services));
  all_ = configured_;
  services.metrics.before_scrape([this] { report_budgets(); });
}

void Gateway::report_budgets() {
  for (const auto& indexer : configured_) {
    for (const Use use : {Use::hit, Use::pull}) {
      if (indexer->account().limit(use) == 0) continue;
      const auto remaining = indexer->account().remaining(use);
      if (!remaining) return;
      services_.metrics.set({"stateless_hydra_limit_remaining", "What is left of a budget; absent without a limit."},
                            {{"indexer", indexer->settings().name}, {"kind", label_of(use)}},
                            static_cast<double>(*remaining));
    }
  }
}

Indexers Gateway::all() const {
  const std::lock_guard lock(mutex_);
  return all_;
}

bool Gateway::has_indexer(std::string_view name) const { return has_name(all(), name); }

std::shared_ptr<Indexer> Gateway::make_indexer(const Access& access, const Indexers& kin,
                                               const config::IndexerSettings* defined) const {
  Indexer* same = same_account({.url = access.url, .key = access.key}, kin);
  config::IndexerSettings settings = same != nullptr ? same->settings() : defaults_;
  if (same == nullptr) settings.name = parse_url(access.url).value_or(Url{}).host;
  settings.url = access.url;
  settings.key = access.key;
  settings.route = access.route.value_or(settings.route);
  if (defined != nullptr) {
    settings.name = replace_all(defined->name, ":", "_");
    settings.categories = defined->categories;
  }
  return std::make_shared<Indexer>(std::move(settings), services_, same != nullptr ? same->account().id() : "");
}

void Gateway::define_indexers(const std::vector<config::IndexerSettings>& defined) {
  Indexers next = configured_;
  for (const auto& one : defined) {
    auto indexer = make_indexer({one.url, one.key}, configured_, &one);
    if (has_name(next, indexer->settings().name)) {
      log::warning("indexer {} is left out of Newznab searches: another has that name", one.name);
    } else {
      next.push_back(std::move(indexer));
    }
  }
  std::unique_lock lock(mutex_);
  const bool changes = !defined.empty() || all_ != next;
  all_ = std::move(next);
  lock.unlock();
  if (changes) std::ignore = services_.state.change_version();  // it fails only while no answer is repeated anyway
}

Outcome<Listing> Gateway::list(const Access& access, const Fields& query) {
  const auto indexer = make_indexer(access, all());
  return indexer->list(query, indexer->settings().timeout);
}

Outcome<feed::Caps> Gateway::stated_caps(const Access& access) {
  const auto indexer = make_indexer(access, all());
  net::Response response;
  return indexer->ask_caps(indexer->settings().timeout, response);
}

Outcome<payload::Payload> Gateway::pull(const Access& access, const std::string& link, bool from_local) {
  return gateway::pull(*make_indexer(access, all()), link, from_local);
}

Outcome<Indexers> Gateway::select(const Audience& audience) const {
  Indexers chosen = all();
  if (!std::ranges::all_of(audience.names, [&](const auto& name) { return has_name(chosen, name); })) {
    return fail(Fault(Reason::unavailable, "no enabled indexer has that name"));
  }
  std::erase_if(chosen, [&](const auto& indexer) {
    const bool is_named = audience.names.empty() || std::ranges::count(audience.names, indexer->settings().name) > 0;
    return !is_named || indexer->settings().protocol.value_or(audience.protocol) != audience.protocol;
  });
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

Outcome<std::shared_ptr<Indexer>> Gateway::owner_of(std::string_view id) const {
  for (const auto& indexer : all()) {
    if (id.starts_with(indexer->settings().name + ':') && !after_colon(id).empty()) return indexer;
  }
  return unknown_item();
}

Outcome<Results> Gateway::details(Protocol protocol, std::string_view id) {
  const auto indexer = TRY(owner_of(id));
  const auto ticket = TRY(redeem_token(*indexer, after_colon(id)));
  if (!ticket && is_token(after_colon(id))) return unknown_item();
  const std::string own_id = ticket ? indexer->redactor().unseal(ticket->source.id) : std::string(after_colon(id));
  const Page page = TRY(indexer->ask({{{"t", "details"}, {"id", own_id}}}, indexer->settings().timeout));
  if (page.hits.empty()) return unknown_item();
  const auto fitting = std::ranges::find(page.hits, ticket ? ticket->protocol : protocol, &Stub::protocol);
  Results results{.offers = {{indexer, decode_hit(fitting == page.hits.end() ? page.hits.front() : *fitting)}},
                  .total = 1};
  if (ticket) {  // an answer to details may spell the guid otherwise, or lack the link
    results.offers[0].id = id;
  } else {
    TRY(issue_tokens(results.offers, services_));
  }
  return results;
}

Outcome<Download> Gateway::download(std::string_view id) {
  const auto indexer = TRY(owner_of(id));
  const auto ticket = TRY(redeem_token(*indexer, after_colon(id)));
  return ticket ? gateway::download(*indexer, *ticket) : unknown_item();
}

}  // namespace weir::gateway
