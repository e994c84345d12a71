#include "net/web_fetcher.hpp"

#include <curl/curl.h>

#include <algorithm>

#include "base/secret.hpp"
#include "net/connection.hpp"

namespace weir::net {
namespace {

constexpr int most_redirects = 10;
constexpr std::size_t most_idle_connections = 16;

bool is_redirect(const Response& response) {
  const int status = response.status;
  return ((status >= 301 && status <= 303) || status == 307 || status == 308) && !response.header("Location").empty();
}

bool is_credential_free(const std::string& header) {
  return iequals(header, "User-Agent") || iequals(header, "Accept") || istarts_with(header, "If-");
}

}  // namespace

std::optional<Seconds> Response::retry_after(Time now) const {
  const std::string text(header("Retry-After"));
  if (const auto seconds = parse_number(text)) return Seconds(std::max<std::int64_t>(*seconds, 0));
  const auto date = curl_getdate(text.c_str(), nullptr);
  if (date < 0) return std::nullopt;
  return std::max(Time(Seconds(date)) - now, 0s);
}

WebFetcher::WebFetcher(Options options) : options_(std::move(options)) {}
WebFetcher::~WebFetcher() = default;

Result<Response> WebFetcher::fetch(const Request& request) {
  return follow(request).map_error(
      [&](const Error& error) { return Error{error.code, mask_url(request.url) + ' ' + mask(error.message)}; });
}

Result<Response> WebFetcher::follow(const Request& request) {
  const auto end = std::chrono::steady_clock::now() + request.deadline;
  const auto first = parse_url(request.url);
  if (!first || !(first->is_http() || (first->is_ftp() && request.allows_ftp))) {
    return fail(Errc::invalid, "is not an http or https address");
  }
  Url url = *first;
  bool from_local = false;
  for (int redirects = 0; redirects <= most_redirects; ++redirects) {
    Hop hop{.request = request, .url = url, .headers = request.headers};
    hop.time_left = std::chrono::ceil<Millis>(end - std::chrono::steady_clock::now());
    if (url.origin() != first->origin()) {
      std::erase_if(hop.headers, [](auto& h) { return !is_credential_free(h.first); });
    }
    const bool downgraded = first->scheme == "https" && url.scheme == "http";
    if (const auto site = options_.site_headers.find(url.host); site != options_.site_headers.end() && !downgraded) {
      std::erase_if(hop.headers,
                    [&](const auto& header) { return find_field(site->second, header.first).has_value(); });
      hop.headers.insert(hop.headers.end(), site->second.begin(), site->second.end());
    }
    const bool trusted =
        request.reach == Reach::configured ? redirects == 0 || from_local : request.reach == Reach::anywhere;
    hop.public_only = !trusted && std::ranges::count(options_.allow_private_hosts, url.host) == 0;

    auto response = exchange(hop);
    if (!response && redirects > 0) {
      return fail(Errc::failed, "redirects to {}, which {}", url.text, response.error().message);
    }
    if (!response) return response;
    if (redirects == 0) from_local = response->from_local;
    response->from_local = from_local;
    if (!is_redirect(*response) || !request.follow_redirects || request.is_post()) return response;

    const auto location = response->header("Location");
    if (is_magnet(location)) {
      response->url = location;
      return response;
    }
    const auto next = parse_url(location, url.text);
    if (!next || !next->is_http()) {
      return fail(Errc::failed, "redirects to something that is not an http or https address");
    }
    url = *next;
  }
  return fail(Errc::failed, "redirects more than {} times", most_redirects);
}

Result<Response> WebFetcher::exchange(const Hop& hop) {
  // The route and the reach were checked when a socket was opened, so only their like may use it again.
  const Route& route = hop.request.route;
  const auto way = fmt::format("{} {} {}", hop.public_only, route.interface, route.proxy);
  const auto origin = hop.url.origin();
  std::list<Idle> mine;
  {
    const std::lock_guard lock(mutex_);
    auto found = std::ranges::find_if(idle_, [&](const Idle& one) { return one.way == way && one.origin == origin; });
    // The handle that would be dropped serves instead, unless addresses are pinned in it for an interface.
    if (found == idle_.end() && idle_.size() == most_idle_connections && idle_.back().way == way &&
        route.interface.empty())
      --found;
    if (found != idle_.end()) mine.splice(mine.end(), idle_, found);
  }
  if (mine.empty()) mine.push_back({.way = way, .connection = std::make_unique<Connection>(trust_)});
  mine.front().origin = origin;
  auto response = mine.front().connection->exchange(hop, stop_.get_token());
  const std::lock_guard lock(mutex_);
  idle_.splice(idle_.begin(), mine);
  if (idle_.size() > most_idle_connections) mine.splice(mine.end(), idle_, std::prev(idle_.end()));
  return response;
}

}  // namespace weir::net
