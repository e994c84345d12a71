#pragma once

#include "http/auth.hpp"
#include "http/router.hpp"
#include "polling/pipeline.hpp"

namespace weir::api::subscriptions {

// /api/v1/{subscriptions,indexers,site-rules,keys,audit}, and /mcp.
void add_routes(http::Router& router, http::Auth& auth, polling::Pipeline& pipeline);

}  // namespace weir::api::subscriptions
