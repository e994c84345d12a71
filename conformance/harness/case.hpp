#pragma once

#include <optional>

#include "conformance/harness/server.hpp"
#include "mocks/tracker.hpp"

namespace conform {

using mocks::Release;

// A torrent that the server has handed over. Seen in a folder, it has a hash and a name only.
struct Delivery {
  std::string hash;
  std::string name;
  Json details;  // its entry in torrents/info
};

// All that a case can reach. Each case runs in a process of its own, so nothing here is shared with another.
class Case {
 public:
  explicit Case(Stage& stage);
  ~Case();

  // In every name that the case makes: on a running server, what bears it is removed afterwards and nothing else.
  const std::string& tag() const;
  std::string name(const std::string& word) const { return tag() + "-" + word; }
  // A save path of the case's own, on the server's side.
  std::string folder(const std::string& word);
  // A folder on the suite's side, which is removed afterwards.
  std::string scratch() const;
  unsigned seed() const;

  bool has(const std::string& capability) const;
  // Ends the case as unsupported, unless the target has it.
  void need(const std::string& capability) const;

  Server& server();
  // One more server of the same target, with a folder of its own and the same sidecars.
  Server& replica();
  Sidecar& sidecar(const std::string& name);
  Client api() { return server().api(); }
  Client anonymous() { return server().anonymous(); }
  void configure(const Json& settings) { server().configure(settings); }
  std::vector<Delivery> deliveries();
  // Where the server leaves files for a client to pick up.
  std::string watch_folder();

  // Somewhere that the server can reach; on loopback, a different host each time.
  mocks::Address next_address();
  // Makes a mock from next_address() and the arguments. It outlives the case's body, and so must what it refers to.
  template <class Mock, class... Arguments>
  Mock& mock(Arguments&&... arguments) {
    auto made = std::make_shared<Mock>(next_address(), std::forward<Arguments>(arguments)...);
    if constexpr (std::is_base_of_v<mocks::HttpServer, Mock>) record(*made);
    keep(made);
    return *made;
  }
  mocks::Tracker& tracker();

  // Waits until the condition holds. If it never does, the case fails, saying that it expected `what`.
  void until(const std::string& what, const std::function<bool()>& condition) const;
  // The same, until `actual` gives `expected`; a failure shows what it gave last.
  void until_is(const std::string& what, const std::function<Json()>& actual, const Json& expected) const;
  // Adds a line to the exchange that a failure prints.
  void note(const std::string& text);
  // The result of a case at the level "check": whether the server does what the requirement describes.
  void answer(bool yes);
  // Runs after the body, even if that throws, and only on a server that outlives the case.
  void clean_up(std::function<void()> action);

  // For the harness.
  std::optional<bool> answered() const;
  void finish();

 private:
  void record(mocks::HttpServer& mock);
  void keep(std::shared_ptr<void> mock);

  struct State;
  std::unique_ptr<State> state_;
};

struct CaseInfo {
  std::string id;  // PROFILE/TOPIC/SLUG
  Strings requirements;
  Strings needs;
  std::function<void(Case&)> body;
  const char* file = "";
  int line = 0;

  std::string profile() const { return id.substr(0, id.find('/')); }
};

// Sorted by id.
const std::vector<CaseInfo>& all_cases();
bool register_case(const char* file, int line, void (*body)(Case&), const char* id, const char* requirements,
                   const char* needs = "");

}  // namespace conform
