#pragma once

#include "clients/client.hpp"
#include "delivery/context.hpp"
#include "runtime/files.hpp"

namespace weir::delivery {

// The configured download clients, and the built-in folder behind them.
class Destinations {
 public:
  static constexpr auto built_in = "built-in";

  struct Destination {
    std::string name;
    std::string type;
    std::unique_ptr<clients::Client> client;
    Path root;                                                            // of a folder
    std::unique_ptr<std::mutex> in_use = std::make_unique<std::mutex>();  // a client serves one caller at a time
  };

  static Result<Destinations> make(const Context& context, const Path& downloads);

  const std::vector<Destination>& all() const { return all_; }
  const Destination* find(std::string_view name) const;
  // The engine's first client that takes this kind, else the built-in folder.
  const Destination& pick(Engine engine, payload::Kind kind) const;

 private:
  std::vector<Destination> all_;
  std::map<Engine, Strings> engine_clients_;
};

}  // namespace weir::delivery
