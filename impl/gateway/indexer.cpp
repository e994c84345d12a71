#include "gateway/indexer.hpp"

#include <prometheus/counter.h>

#include <algorithm>

#include "base/url.hpp"

namespace weir::gateway {
namespace {

constexpr std::size_t max_answer_bytes = 16 << 20;

Indexer::Counters counters_for(const std::string& name, Metrics& metrics) {
  const Metrics::Labels own{{"indexer", name}};
  const auto limits = [&](Use use) -> prometheus::Counter& {
    return metrics.counter({"stateless_hydra_indexer_limit_reached_total", "Requests that met a spent budget."},
                           {{"indexer", name}, {"kind", label_of(use)}});
  };
  return {metrics.counter({"stateless_hydra_indexer_api_hits_total", "Searches sent to the indexer."}, own),
          metrics.counter({"stateless_hydra_indexer_nzb_pulls_total", "Downloads asked of the indexer."}, own),
          metrics.counter({"stateless_hydra_indexer_errors_total", "Requests to the indexer that failed."}, own),
          limits(Use::hit),
          limits(Use::pull),
          metrics.counter({"stateless_hydra_cache_hits_total", "Pages that needed no request."}, own),
          metrics.counter({"stateless_hydra_cache_misses_total", "Pages that were not in the cache."}, own)};
}

// Some indexers report a limit under the codes for a bad account.
bool is_limit_error(const feed::ApiError& error) {
  const std::string text = lower(error.description);
  const auto says = [&](const char* words) { return text.find(words) != std::string::npos; };
  return error.code == 429 || error.code == 500 || error.code == 501 || error.code == 910 || error.code == 930 ||
         (error.code / 100 != 2 && says("limit") && (says("reached") || says("exceeded")));
}

// A failure that kept clients waiting is not risked again soon.
Seconds penalty_for(Millis waited) { return std::min<Seconds>(std::chrono::floor<Seconds>(20 * waited), 5min); }

std::string protocol_key(const Account& account, Protocol protocol) {
  return fmt::format("serves:{}:{}", account.id(), protocol == Protocol::usenet ? "usenet" : "torrent");
}

}  // namespace

Indexer::Indexer(config::IndexerSettings settings, const Services& services, const std::string& account)
    : settings_(std::move(settings)),
      services_(services),
      redactor_(settings_.key),
      account_(settings_, account.empty() ? account_id(settings_) : account, services.state, services.clock),
      counters_(counters_for(settings_.name, services.metrics)) {}

std::string Indexer::api_url(Fields query) const {
  if (!settings_.key.empty()) query.emplace_back("apikey", settings_.key);
  return settings_.url + (settings_.url.find('?') == std::string::npos ? '?' : '&') + encode_query(query);
}

net::Request Indexer::request_for(std::string url, Millis deadline) const {
  return {.url = std::move(url),
          .headers = {{"User-Agent", settings_.user_agent}},
          .route = settings_.route,
          .deadline = deadline,
          .max_bytes = max_answer_bytes};
}

Outcome<> Indexer::spend(Use use) {
  auto spent = account_.spend(use);
  if (spent) (use == Use::hit ? counters_.hits : counters_.pulls).Increment();
  if (!spent && spent.error().is_limit()) (use == Use::hit ? counters_.hit_limits : counters_.pull_limits).Increment();
  return spent;
}

Fault Indexer::explain(const net::Response& response, const feed::ApiError* error, std::string_view complaint,
                       Use use) {
  std::string message = redactor_.clean_message(
      error != nullptr ? fmt::format("it answered error {}: {}", error->code, error->description)
      : response.ok()  ? std::string(complaint)
                       : fmt::format("it answered HTTP {}", response.status));
  const int code = error != nullptr ? error->code : 0;
  const bool is_about_request = (code >= 200 && code <= 203) || code == no_such_item;
  Fault fault(is_about_request ? Reason::refused : Reason::failed, std::move(message));
  if (response.status == 429 || (error != nullptr && is_limit_error(*error))) {
    fault = account_.pause(use, fault.message, response.retry_after(services_.clock.now()));
  }
  fault.code = code;
  return fault;
}

Outcome<feed::Document> Indexer::fetch_document(const Fields& query, Millis deadline, net::Response& response,
                                                const feed::TakeItem& take) {
  auto fetched = services_.fetcher.fetch(request_for(api_url(query), deadline));
  if (!fetched) return fail(Fault(Reason::failed, "it " + redactor_.clean_message(fetched.error().message)));
  response = *std::move(fetched);
  auto document = feed::read_document(response.body, {response.url, response.header("Content-Type")}, take);
  const auto* error = document ? std::get_if<feed::ApiError>(&*document) : nullptr;
  if (document && error == nullptr && response.ok()) return *std::move(document);
  return fail(explain(response, error, document ? "" : document.error().message, Use::hit));
}

Outcome<feed::Feed> Indexer::fetch_feed(const Fields& query, Millis deadline, net::Response& response,
                                        const feed::TakeItem& take) {
  TRY(spend(Use::hit));
  const Instant start = services_.clock.instant();
  auto document = fetch_document(query, deadline, response, take);
  if (auto* feed = document ? std::get_if<feed::Feed>(&*document) : nullptr) {
    TRY(account_.note_success());
    heed_allowance(Use::hit, feed->hits);
    heed_allowance(Use::pull, feed->grabs);
    return std::move(*feed);
  }
  counters_.errors.Increment();
  const Fault fault = document ? Fault(Reason::failed, "it answered with its caps") : document.error();
  // Many indexers that search well have no working details.
  const bool is_details = find_field(query, "t") == "details";
  if (is_details && response.status == 404) return fail(Fault(Reason::refused, fault.message, {}, no_such_item));
  if (fault.reason != Reason::failed || (is_details && response.ok()) || services_.fetcher.is_stopping()) {
    return fail(fault);
  }
  const Seconds asked_for = response.retry_after(services_.clock.now()).value_or(0s);
  Fault paused = account_.back_off(fault.message, std::max(penalty_for(services_.clock.instant() - start), asked_for));
  paused.code = fault.code;
  paused.is_unreadable = response.ok() && fault.code == 0;
  return fail(std::move(paused));
}

Outcome<Listing> Indexer::list(const Fields& query, Millis deadline) {
  net::Response response;
  feed::Feed feed = TRY(fetch_feed(query, deadline, response));
  return Listing{std::move(feed), response.from_local};
}

Outcome<Page> Indexer::ask(const PageRequest& request, Millis deadline) {
  Fields query(request.parameters.begin(), request.parameters.end());
  if (request.parameters.at("t") != "details") query.emplace_back("limit", std::to_string(request.size));
  if (request.offset > 0) query.emplace_back("offset", std::to_string(request.offset));
  net::Response response;
  PageMaker maker(settings_.protocol, redactor_);
  const auto take = [&](feed::Item&& item) { maker.add(std::move(item), response.from_local); };
  const feed::Feed feed = TRY(fetch_feed(query, deadline, response, take));
  Page page = maker.finish(request, feed.total);
  TRY(learn_protocols(page));
  return page;
}

Outcome<feed::Caps> Indexer::ask_caps(Millis deadline, net::Response& response) {
  auto document = fetch_document({{"t", "caps"}}, deadline, response);
  if (auto* caps = document ? std::get_if<feed::Caps>(&*document) : nullptr) return std::move(*caps);
  Fault fault = document ? Fault(Reason::refused, "it answered with a feed, not with its caps") : document.error();
  if (fault.reason == Reason::failed && response.ok()) fault.reason = Reason::refused;
  return fail(std::move(fault));
}

void Indexer::heed_allowance(Use use, const feed::Allowance& allowance) {
  if (allowance.limit.value_or(0) <= 0 || allowance.used < allowance.limit || !account_.check(use)) return;
  const Time now = services_.clock.now();
  account_.pause(use, "it reports that its allowance is used up", allowance.next_available.value_or(now + 1h) - now);
}

Result<bool> Indexer::may_serve(Protocol protocol) {
  if (settings_.protocol) return settings_.protocol == protocol;
  const Protocol other = protocol == Protocol::usenet ? Protocol::torrent : Protocol::usenet;
  const auto seen = TRY(services_.state.get(store::SharedState::Shelf::kept,
                                            {protocol_key(account_, protocol), protocol_key(account_, other)}));
  return seen[0] || !seen[1];
}

// What was seen is forgotten after a day, so an indexer with both kinds is not shut out of one for good.
Result<> Indexer::learn_protocols(const Page& page) {
  for (const Protocol protocol : {Protocol::usenet, Protocol::torrent}) {
    if (settings_.protocol || std::ranges::count(page.hits, protocol, &Stub::protocol) == 0) continue;
    const std::string key = protocol_key(account_, protocol);
    if (TRY(services_.state.get(store::SharedState::Shelf::kept, {key})).at(0)) continue;
    TRY(services_.state.put(store::SharedState::Shelf::kept, {{key, "yes"}}, 24h));
  }
  return {};
}

std::shared_ptr<const Indexer::Abilities> Indexer::abilities() {
  const std::lock_guard lock(abilities_mutex_);
  if (!abilities_ || abilities_->expires <= services_.clock.instant()) abilities_ = learn_abilities(abilities_);
  return abilities_;
}

std::shared_ptr<const Indexer::Abilities> Indexer::learn_abilities(const std::shared_ptr<const Abilities>& known) {
  auto next = std::make_shared<Abilities>(known ? *known : Abilities{abilities_of(settings_, std::nullopt)});
  const auto allowed = account_.check(Use::hit);
  if (!allowed && (allowed.error().reason == Reason::backoff || allowed.error().reason == Reason::limited)) {
    next->expires = *allowed.error().until;
    if (!known) next->outage = allowed.error();
    return next;
  }
  const Instant start = services_.clock.instant();
  net::Response response;
  auto caps = ask_caps(std::min<Millis>(settings_.timeout / 2, 10s), response);
  if (caps) {
    *next = {abilities_of(settings_, *std::move(caps)), services_.clock.instant() + 24h};
    return next;
  }
  // One that is down is asked again as soon as it may be searched. One that has no caps is in no hurry to get them.
  const bool is_down = response.status == 0 || response.status == 429 || response.status >= 500;
  if (!known || known->outage) next->outage = is_down ? std::optional(caps.error()) : std::nullopt;
  const Instant now = services_.clock.instant();
  next->expires = now + (is_down ? 2s + penalty_for(now - start) : 10min);
  return next;
}

}  // namespace weir::gateway
