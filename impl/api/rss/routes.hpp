#pragma once

#include "http/auth.hpp"
#include "http/router.hpp"
#include "polling/pipeline.hpp"

namespace weir::api::rss {

// /api/rss, /api/categories and /api/workflows/activity.
void add_routes(http::Router& router, http::Auth& auth, polling::Pipeline& pipeline);

}  // namespace weir::api::rss
