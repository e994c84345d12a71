#pragma once

#include "http/auth.hpp"
#include "http/router.hpp"
#include "polling/pipeline.hpp"

namespace weir::api::v1 {

// Weir's own routes: review, outbox and clients.
void add_routes(http::Router& router, http::Auth& auth, polling::Pipeline& pipeline);

}  // namespace weir::api::v1
