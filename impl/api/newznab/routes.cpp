#include "api/newznab/routes.hpp"

#include <prometheus/counter.h>
#include <prometheus/histogram.h>

#include <algorithm>
#include <cstring>

#include "api/newznab/answer_cache.hpp"
#include "api/newznab/parameters.hpp"
#include "api/newznab/render.hpp"
#include "base/crypto.hpp"
#include "base/url.hpp"

namespace weir::api::newznab {
namespace {

using gateway::Protocol;
using gateway::Reason;
using Stopwatch = std::chrono::steady_clock;

constexpr std::size_t answer_cache_bytes = 8 << 20;

http::Response render_fault(const gateway::Fault& fault, gateway::Use use, Time now) {
  if (fault.is_limit()) {
    // Sonarr knows a search limit by this exact text, and a download limit by the status.
    const bool is_pull = use == gateway::Use::pull;
    auto response = is_pull ? render_error(930, "Download limit reached") : render_error(910, "Request limit reached");
    if (is_pull) response.status = 429;
    response.headers.emplace_back("Retry-After", std::to_string(std::max(fault.until.value_or(now) - now, 1s).count()));
    return response;
  }
  if (fault.reason == Reason::unavailable) return render_error(203, "Function not available: " + fault.message);
  if (fault.code == gateway::no_such_item) return render_error(fault.code, "No such item: " + fault.message);
  return render_error(fault.reason == Reason::refused ? fault.code : 900, fault.message);
}

http::Response render_download(gateway::Download download) {
  if (!download.redirect.empty()) return {302, {{"Location", std::move(download.redirect)}}};
  auto response = http::respond(200, media_type_of(download.protocol), std::move(download.bytes));
  std::string ascii = download.file_name;
  std::ranges::replace_if(ascii, [](unsigned char c) { return c >= 0x80; }, '_');
  std::string disposition = fmt::format("attachment; filename=\"{}\"", ascii);
  if (ascii != download.file_name) disposition += "; filename*=UTF-8''" + percent_encode(download.file_name);
  response.headers.emplace_back("Content-Disposition", std::move(disposition));
  response.headers.insert(response.headers.end(), download.headers.begin(), download.headers.end());
  return response;
}

// Everything that an answer depends on, the caller's key included, so that only its first asker's like get it again.
std::string identity_of(const http::Request& request) {
  std::string identity = request.path;
  const auto add = [&](std::string_view text) {
    identity.append(" ").append(std::to_string(text.size())).append(":").append(text);
  };
  for (const char* header : {"Host", "X-Forwarded-Proto", "X-Api-Key"}) add(request.header(header));
  for (const auto& [name, value] : request.query) {
    add(name);
    add(value);
  }
  return identity;
}

void count_answer(const Answer& answer, Stopwatch::time_point start) {
  for (auto* counter : answer.counters) counter->Increment();
  if (answer.duration != nullptr) {
    answer.duration->Observe(std::chrono::duration<double>(Stopwatch::now() - start).count());
  }
}

class NewznabApi {
 public:
  NewznabApi(gateway::Gateway& gateway, Options options)
      : gateway_(gateway),
        state_(gateway.services().state),
        clock_(gateway.services().clock),
        options_(std::move(options)) {
    options_.public_url.erase(options_.public_url.find_last_not_of('/') + 1);
    Metrics& metrics = gateway.services().metrics;
    for (const auto& [function, parameters] : gateway::standard_searches()) {
      const Metrics::Labels labels{{"function", function}};
      searches_[function] = {
          &metrics.counter({"stateless_hydra_search_requests_total", "Searches that clients asked for."}, labels),
          &metrics.seconds_histogram({"stateless_hydra_search_duration_seconds", "How long searches took."}, labels)};
    }
  }

  std::optional<http::Response> answer_at_once(const http::Request& request) {
    const std::string name = request.capture("indexer");
    if (!name.empty() && !gateway_.has_indexer(name)) return http::refuse(404, "no such route");
    return state_.is_remote() ? std::nullopt : repeat(request, state_.version().value_or(""));
  }

  http::Response answer(const http::Request& request, Protocol protocol) {
    gateway::Parameters parameters = normalize(request.query);
    const auto value = [&](const char* name) { return parameters.contains(name) ? parameters.at(name) : ""; };
    const std::string key = parameters.contains("apikey") ? value("apikey") : std::string(request.header("X-Api-Key"));
    if (std::ranges::count_if(options_.keys, [&](const auto& known) { return same_secret(known, key); }) == 0) {
      return render_error(100, "Incorrect user credentials");
    }
    const std::string function = lower(value("t"));
    if (function.empty()) return render_error(200, "Missing parameter: t");
    const auto base = base_url(request);
    if (!base) return render_error(201, "Incorrect parameter: the Host header is not a host name");
    const View view{protocol, iequals(value("o"), "json"),
                    *base + (protocol == Protocol::usenet ? "/api" : "/torznab/api"), key};

    if (function == "details" || function == "get" || function == "getnzb") {
      const std::string id = parameters.contains("id") ? value("id") : value("guid");
      if (id.empty()) return render_error(200, "Missing parameter: id");
      return function == "details" ? details(id, view) : download(id);
    }
    if (function != "caps" && !searches_.contains(function)) return render_error(202, "No such function");

    const auto version = state_.version();
    if (auto repeated = version ? repeat(request, *version) : std::nullopt) return *std::move(repeated);
    gateway::Audience audience{protocol, split_list(value("indexers"), ",")};
    for (const auto& name : {request.capture("indexer"), value("indexer")}) {
      if (!name.empty()) audience.names = {name};
    }
    Answer made = function == "caps" ? caps(audience, view) : search(audience, std::move(parameters), view, version);
    http::Response response = made.response;
    made.version = version.value_or("");
    if (version && made.expires > clock_.instant()) answers_.keep(identity_of(request), std::move(made));
    return response;
  }

 private:
  std::optional<std::string> base_url(const http::Request& request) const {
    if (!options_.public_url.empty()) return options_.public_url;
    const auto in_host = [](unsigned char c) { return std::isalnum(c) != 0 || std::strchr(".-_:[]", c) != nullptr; };
    const auto host = request.header("Host");
    if (host.empty() || !std::ranges::all_of(host, in_host)) return std::nullopt;
    return (iequals(request.header("X-Forwarded-Proto"), "https") ? "https://" : "http://") + std::string(host);
  }

  std::optional<http::Response> repeat(const http::Request& request, std::string_view version) {
    const auto start = Stopwatch::now();
    const auto known = answers_.find(identity_of(request), clock_.instant(), version);
    if (!known) return std::nullopt;
    count_answer(*known, start);
    return known->response;
  }

  Answer caps(const gateway::Audience& audience, const View& view) {
    const auto abilities = gateway_.abilities(audience);
    if (!abilities) return {render_fault(abilities.error(), gateway::Use::hit, clock_.now())};
    return {render_caps(abilities->caps, view), abilities->expires};
  }

  Answer search(const gateway::Audience& audience, gateway::Parameters parameters, const View& view,
                const Result<std::string>& version) {
    const auto start = Stopwatch::now();
    const auto query = read_query(std::move(parameters), clock_.now());
    if (!query) return {render_error(201, "Incorrect parameter: " + query.error().message)};
    const auto results = version ? gateway_.search(audience, *query) : fail(gateway::Fault(version.error()));
    const auto [requests, duration] = searches_.at(query->function);
    Answer made{.response = results ? render_results(*results, view)
                                    : render_fault(results.error(), gateway::Use::hit, clock_.now()),
                .counters = {requests},
                .duration = duration};
    count_answer(made, start);
    if (!results) return made;
    made.expires = results->expires;
    made.counters.insert(made.counters.end(), results->repeat_counters.begin(), results->repeat_counters.end());
    return made;
  }

  http::Response details(const std::string& id, const View& view) {
    const auto results = gateway_.details(view.protocol, id);
    return results ? render_results(*results, view) : render_fault(results.error(), gateway::Use::hit, clock_.now());
  }

  http::Response download(const std::string& id) {
    auto file = gateway_.download(id);
    return file ? render_download(*std::move(file)) : render_fault(file.error(), gateway::Use::pull, clock_.now());
  }

  gateway::Gateway& gateway_;
  store::SharedState& state_;
  const Clock& clock_;
  Options options_;
  std::map<std::string, std::pair<prometheus::Counter*, prometheus::Histogram*>> searches_;  // by function
  AnswerCache answers_{answer_cache_bytes};
};

}  // namespace

void add_routes(http::Router& router, gateway::Gateway& gateway, Options options) {
  const auto api = std::make_shared<NewznabApi>(gateway, std::move(options));
  for (const Protocol protocol : {Protocol::usenet, Protocol::torrent}) {
    // Clients append /api to the address that they are given, whether or not it already ends so.
    for (const char* path : {"/api", "/api/api", "/api/:indexer", "/api/:indexer/api"}) {
      router.add({"GET", (protocol == Protocol::usenet ? "" : "/torznab") + std::string(path),
                  [api, protocol](const http::Request& request) { return api->answer(request, protocol); },
                  [api](const http::Request& request) { return api->answer_at_once(request); }});
    }
  }
}

}  // namespace weir::api::newznab
