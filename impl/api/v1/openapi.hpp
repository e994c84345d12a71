#pragma once

#include "api/common/json_api.hpp"

namespace weir::api::v1 {

// spec/openapi.yaml as it was when Weir was built.
Json openapi_document();

}  // namespace weir::api::v1
