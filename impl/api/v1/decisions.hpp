#pragma once

#include "api/common/json_api.hpp"
#include "polling/pipeline.hpp"

namespace weir::api::v1 {

// Why and replay.
void add_decision_routes(JsonRoutes& routes, polling::Pipeline& pipeline);

}  // namespace weir::api::v1
