#pragma once

#include "gateway/gateway.hpp"
#include "sources/kind.hpp"

// What a subscription to an indexer shares with a defined indexer.
namespace weir::sources {

// Takes a key that was pasted into the address out of it, and makes it `key` if there is none yet.
void lift_key(std::string& url, std::string& key);
// Without its query, and with /api if it has no path.
std::string api_address(const std::string& url, const std::string& key);
// By the engine's way out if it has one, else by the indexer's own proxy.
Result<gateway::Access> access_to(delivery::Egress& egress, Engine engine, const std::string& url,
                                  const std::string& key);
Error error_of(const gateway::Fault& fault);

}  // namespace weir::sources
