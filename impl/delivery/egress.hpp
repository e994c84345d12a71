#pragma once

#include "delivery/context.hpp"
#include "net/pacer.hpp"
#include "store/sources.hpp"

namespace weir::delivery {

struct WayOut {
  Engine engine = Engine::race;
  Route route;
  std::optional<std::string> blocked;  // why nothing may leave

  std::string via() const;
};

WayOut way_out(const config::Settings& settings, Engine engine);
// The name that pacing goes by. Empty if the address has none.
std::string host_of(std::string_view url);

// The headers that make a poll conditional.
Fields validators_of(const store::Source& source);

// Every request to a source goes through here: by its engine's way out, and never to a host that asked for a pause.
class Egress {
 public:
  explicit Egress(const Context& context) : context_(context), pacer_(context.settings.host_quiet) {}

  Result<> restore_holds();
  // A 2xx, a 304 or a redirect to a magnet. Errc::conflict means that the way out is closed.
  Result<net::Response> fetch(Engine engine, const net::Request& request);
  // The same, but any status is a response.
  Result<net::Response> send(Engine engine, net::Request request);
  // What fetch() makes of a status that is no success. After a rate limit, it has retry_at.
  Error refusal(const std::string& url, const net::Response& response) const;
  // Errc::conflict if it is closed.
  Result<Route> open_route(Engine engine) const;
  net::Pacer& pacer() { return pacer_; }

  // A document takes many times its size once it is read, so large ones take turns, each until it is stored.
  using Turn = std::unique_lock<std::mutex>;
  Turn turn_to_read(const net::Response& response);
  int waiting_to_read() const { return waiting_to_read_; }

 private:
  void hold_if_asked(const std::string& host, const net::Response& response);

  const Context& context_;
  net::Pacer pacer_;
  std::mutex reading_;
  std::atomic<int> waiting_to_read_ = 0;
};

}  // namespace weir::delivery
