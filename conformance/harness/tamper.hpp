#pragma once

#include "conformance/harness/client.hpp"
#include "conformance/harness/process.hpp"
#include "mocks/http.hpp"

namespace conform {

// The seeded faults of conformance/faults/*.toml. docs/writing-cases.md has their keys.
std::vector<Json> load_faults();

// Stands between a case and a sound server, and makes it look like a server with one fault.
class TamperingProxy {
 public:
  using Signal = std::function<void(const std::string& name)>;
  static constexpr const char* death_note = "(the server dies)";

  TamperingProxy(Json fault, Client server, Variables variables, Signal signal_server);
  std::string url() const { return front_.url(); }

 private:
  mocks::Reply relay(const mocks::Request& request);

  Json fault_;
  Client server_;
  Variables variables_;
  Signal signal_server_;
  mocks::HttpServer front_;
};

// The other side: alters what a mock tells the server, which makes the server seem to misread it.
void tamper_upstream(const Json& fault, const mocks::Request& request, mocks::Reply& reply);

}  // namespace conform
