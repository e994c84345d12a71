#pragma once

#include "http/auth.hpp"
#include "http/router.hpp"
#include "polling/pipeline.hpp"

namespace weir::api::qbittorrent {

// /api/v2: the part of qBittorrent's Web API that concerns RSS, adding and categories.
void add_routes(http::Router& router, http::Auth& auth, polling::Pipeline& pipeline);

}  // namespace weir::api::qbittorrent
