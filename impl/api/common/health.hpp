#pragma once

#include "base/error.hpp"
#include "http/router.hpp"
#include "runtime/metrics.hpp"

namespace weir::api {

// /healthz, /readyz and /metrics, which need no key. `check_ready` may block.
void add_health_routes(http::Router& router, Metrics& metrics, std::function<Result<>()> check_ready);

}  // namespace weir::api
