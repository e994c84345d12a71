#include "delivery/egress.hpp"

#include <algorithm>

#include "base/secret.hpp"
#include "base/url.hpp"
#include "net/interface.hpp"

namespace weir::delivery {

namespace {

bool asks_for_pause(const net::Response& response) {
  return response.status == 429 || (response.status == 503 && response.retry_after(Time()));
}

}  // namespace

std::string WayOut::via() const {
  Strings steps;
  if (!route.interface.empty()) steps.push_back("interface " + route.interface);
  if (!route.proxy.empty()) steps.push_back("proxy " + mask_url(route.proxy));
  if (!steps.empty()) return join(steps, ", ");
  return blocked ? "none" : "direct";
}

WayOut way_out(const config::Settings& settings, Engine engine) {
  const auto found = settings.engines.find(engine);
  const auto own = found == settings.engines.end() ? config::EngineSettings{} : found->second;
  const bool armed = settings.kill_switch.value_or(
      std::ranges::any_of(settings.engines, [](const auto& entry) { return !entry.second.route.is_direct(); }));

  WayOut way{.engine = engine, .route = own.route};
  if (armed && own.route.is_direct() && !own.direct) {
    way.blocked = fmt::format("the kill switch is armed, and [engines.{}] has no interface, proxy or direct = true",
                              name_of(engine));
    return way;
  }
  if (way.route.proxy.empty()) way.route.proxy = settings.fallback_proxy;
  if (way.route.interface.empty()) return way;
  if (const auto usable = net::check_interface(way.route.interface); !usable) way.blocked = usable.error().message;
  return way;
}

std::string host_of(std::string_view url) { return parse_url(url).value_or(Url{}).host; }

Fields validators_of(const store::Source& source) {
  Fields headers;
  if (!source.etag.empty()) headers.emplace_back("If-None-Match", source.etag);
  if (!source.last_modified.empty()) headers.emplace_back("If-Modified-Since", source.last_modified);
  return headers;
}

Result<> Egress::restore_holds() {
  const auto holds =
      TRY(context_.db.write([&](store::Sql& sql) { return store::current_host_holds(sql, context_.clock.now()); }));
  for (const auto& [host, until] : holds) pacer_.hold(host, until);
  return {};
}

Result<Route> Egress::open_route(Engine engine) const {
  const WayOut way = way_out(context_.settings, engine);
  if (!way.blocked) return way.route;
  return fail(Errc::conflict, "not fetched: the way out of engine {} is closed ({})", name_of(engine), *way.blocked);
}

Result<net::Response> Egress::send(Engine engine, net::Request request) {
  request.route = TRY(open_route(engine));
  const std::string host = host_of(request.url);
  if (const Time until = pacer_.held_until(host); until > context_.clock.now()) {
    return fail(Error{.code = Errc::unavailable,
                      .message = fmt::format("not fetched: {} asked for a pause until {}", host, format_rfc3339(until)),
                      .retry_at = until});
  }
  net::Response response = TRY(context_.source_fetcher.fetch(request));
  hold_if_asked(host, response);
  return response;
}

Result<net::Response> Egress::fetch(Engine engine, const net::Request& request) {
  net::Response response = TRY(send(engine, request));
  if (response.ok() || response.status == 304 || is_magnet(response.url)) return response;
  return fail(refusal(request.url, response));
}

Error Egress::refusal(const std::string& url, const net::Response& response) const {
  Error error{Errc::failed, fmt::format("{} answered {}", mask_url(url), response.status)};
  if (asks_for_pause(response)) error.retry_at = pacer_.held_until(host_of(url));
  return error;
}

Egress::Turn Egress::turn_to_read(const net::Response& response) {
  constexpr std::size_t largest_small_document = 256 << 10;
  if (response.body.size() <= largest_small_document) return {};
  ++waiting_to_read_;
  Turn turn(reading_);
  --waiting_to_read_;
  return turn;
}

void Egress::hold_if_asked(const std::string& host, const net::Response& response) {
  if (!asks_for_pause(response)) return;
  const auto asked = response.retry_after(context_.clock.now());
  const Time until =
      std::chrono::ceil<Seconds>(context_.clock.instant()) + std::min<Seconds>(asked.value_or(1min), 24h);
  pacer_.hold(host, until);
  // Only a restart would miss it if this fails.
  std::ignore = context_.db.write([&](store::Sql& sql) { store::save_host_hold(sql, host, pacer_.held_until(host)); });
}

}  // namespace weir::delivery
