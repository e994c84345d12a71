#include "delivery/destinations.hpp"

#include <algorithm>

#include "clients/folder.hpp"

namespace weir::delivery {

Result<Destinations> Destinations::make(const Context& context, const Path& downloads) {
  Destinations made;
  made.all_.push_back({built_in, "folder", std::make_unique<clients::Folder>(downloads), downloads});
  Strings names;
  for (const auto& settings : context.settings.clients) {
    if (made.find(settings.name) != nullptr || settings.name.empty()) {
      return fail(Errc::invalid, "[clients.{}]: choose another name", settings.name);
    }
    auto client = clients::make_client(settings, context.service_fetcher);
    if (!client) return fail(Errc::invalid, "[clients.{}]: {}", settings.name, client.error().message);
    made.all_.push_back({settings.name, settings.type, *std::move(client), settings.path});
    names.push_back(settings.name);
  }
  // Where no list is given, race has every client, and hoard has race's.
  for (const Engine engine : engines) {
    const auto found = context.settings.engines.find(engine);
    if (found != context.settings.engines.end()) names = found->second.clients.value_or(names);
    made.engine_clients_[engine] = names;
  }
  return made;
}

const Destinations::Destination* Destinations::find(std::string_view name) const {
  const auto found = std::ranges::find(all_, name, &Destination::name);
  return found == all_.end() ? nullptr : &*found;
}

const Destinations::Destination& Destinations::pick(Engine engine, payload::Kind kind) const {
  if (kind == payload::Kind::file) return all_.front();
  for (const auto& name : engine_clients_.at(engine)) {
    if (const Destination* destination = find(name); destination->client->takes(kind)) return *destination;
  }
  return all_.front();
}

}  // namespace weir::delivery
