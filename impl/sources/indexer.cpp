#include "sources/indexer.hpp"

#include <algorithm>
#include <set>

#include "base/url.hpp"
#include "subscription/indexer_items.hpp"

// Newznab and Torznab, through the gateway, so that a subscription shares the budget of its indexer.
namespace weir::sources {
namespace {

constexpr std::size_t page_size = 100;
constexpr int most_first_pages = 5;
constexpr int most_later_pages = 20;

bool names_key(const std::pair<std::string, std::string>& field) {
  return iequals(field.first, "apikey") || iequals(field.first, "api_key");
}

Fields query_of(const std::string& url) { return decode_query(parse_url(url).value_or(Url{}).query); }

Fields page_query(const Poll& poll, int page) {
  Fields query = query_of(subscription::with_key(poll.subscription.url, poll.secret));
  std::erase_if(query,
                [](const auto& field) { return iequals(field.first, "limit") || iequals(field.first, "offset"); });
  if (!find_field(query, "t")) query.emplace_back("t", "search");
  query.emplace_back("limit", std::to_string(page_size));
  query.emplace_back("offset", std::to_string(page * page_size));
  subscription::add_search(query, poll.subscription.source_categories, poll.subscription.indexer_search);
  return query;
}

Result<Candidates> poll_indexer(Poll& poll) {
  if (poll.secret.empty()) {
    return fail_as("subscription.api_key_missing", Errc::invalid, "this subscription has no API key");
  }
  const auto access = TRY(access_to(poll.egress, poll.engine, poll.subscription.url, poll.secret));
  Candidates candidates;
  std::set<std::string> keys;
  for (int page = 0; page < (poll.is_first ? most_first_pages : most_later_pages); ++page) {
    auto listing = TRY(poll.context.gateway.list(access, page_query(poll, page)).map_error(error_of));
    poll.source.is_local = listing.from_local;
    bool met_new = false;
    bool met_known = false;  // one that is pinned above the new ones does not count
    for (feed::Item& entry : listing.feed.items) {
      auto candidate = subscription::indexer_candidate(std::move(entry), poll.secret);
      if (candidate.entry.guid.empty() || !keys.insert(candidate.key).second) continue;
      const bool is_known = TRY(poll.knows(candidate.key));
      met_known |= is_known && met_new;
      met_new |= !is_known;
      candidates.push_back(std::move(candidate));
    }
    if (met_known || !met_new || listing.feed.items.size() < page_size) return candidates;
  }
  if (!poll.is_first) {
    poll.warning = fmt::format(
        "This check paged through {} indexer results without reaching one it already knew, so hits may be missing."
        " A narrower category or a shorter interval closes the gap.",
        most_later_pages * page_size);
  }
  return candidates;
}

Result<delivery::Retrieved> retrieve_result(delivery::Retrieval& retrieval) {
  if (!is_http_url(retrieval.grab.link)) return retrieval.link_or_mirror();
  const auto key = TRY(retrieval.context.vault.unseal(retrieval.recipe.secret));
  const auto access = TRY(access_to(retrieval.egress, retrieval.engine, retrieval.recipe.api_url, key));
  const auto link = subscription::with_key(retrieval.grab.link, key);
  return TRY(retrieval.context.gateway.pull(access, link, retrieval.grab.from_local).map_error(error_of));
}

Result<> check_indexer(const delivery::Context& /*context*/, subscription::Subscription& subscription,
                       std::string& secret) {
  return check_web_address(subscription.url).map([&] { lift_key(subscription.url, secret); });
}

}  // namespace

void lift_key(std::string& url, std::string& key) {
  Fields query = query_of(url);
  // The address of an indexer's RSS button has it as r.
  for (const auto* name : {"apikey", "api_key", "r"}) {
    if (const auto pasted = find_field(query, name); key.empty() && pasted != subscription::key_placeholder) {
      key = pasted.value_or("");
    }
  }
  const bool has_r = find_field(query, "r").has_value();
  for (auto& [name, value] : query) {
    if (name == "r") value = subscription::key_placeholder;
  }
  if (std::erase_if(query, names_key) > 0 || has_r) {
    url = url.substr(0, url.find('?')) + (query.empty() ? "" : '?' + encode_query(query));
  }
  url = subscription::without_key(url, key);
}

std::string api_address(const std::string& url, const std::string& key) {
  const std::string address = subscription::with_key(url.substr(0, url.find_first_of("?#")), key);
  const auto parsed = parse_url(address);
  return parsed && parsed->path == "/" ? parsed->text + "api" : address;
}

Result<gateway::Access> access_to(delivery::Egress& egress, Engine engine, const std::string& url,
                                  const std::string& key) {
  const Route route = TRY(egress.open_route(engine));
  return gateway::Access{api_address(url, key), key, route.is_direct() ? std::nullopt : std::optional(route)};
}

Error error_of(const gateway::Fault& fault) {
  using gateway::Reason;
  if (fault.reason == Reason::storage) return {Errc::storage, fault.message};
  const char* id = fault.is_limit()        ? "indexer.limit_reached"
                   : fault.code / 100 == 1 ? "indexer.credentials_refused"
                   : fault.code / 100 == 2 ? "indexer.query_rejected"
                   : fault.code != 0       ? "indexer.refused"
                   : fault.is_unreadable   ? "indexer.answer_invalid"
                                           : "indexer.unreachable";
  Error error{Errc::failed, "the indexer gave nothing: " + fault.message, id};
  if (fault.is_limit() || fault.reason == Reason::backoff) error.retry_at = fault.until;
  return error;
}

extern const Kind indexer_kind{.name = "indexer",
                               .check = check_indexer,
                               .poll = poll_indexer,
                               .retrieve = retrieve_result,
                               .lists_payloads = true};

}  // namespace weir::sources
