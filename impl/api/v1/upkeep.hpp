#pragma once

#include "http/auth.hpp"
#include "http/router.hpp"
#include "polling/backup.hpp"
#include "polling/pipeline.hpp"

namespace weir::api::v1 {

// The routes about the daemon as a whole.
void add_upkeep_routes(http::Router& router, http::Auth& auth, polling::Pipeline& pipeline,
                       const polling::Installation& installation);

}  // namespace weir::api::v1
