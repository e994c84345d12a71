#pragma once

#include "gateway/gateway.hpp"
#include "http/router.hpp"

namespace weir::api::newznab {

struct Options {
  Strings keys;
  std::string public_url;  // the base of download links; empty means the host that the caller named
};

// Add these after all others: /api/INDEXER would hide /api/rss.
void add_routes(http::Router& router, gateway::Gateway& gateway, Options options);

}  // namespace weir::api::newznab
