#include "api/common/health.hpp"

#include "api/common/json_api.hpp"
#include "base/secret.hpp"

namespace weir::api {

void add_health_routes(http::Router& router, Metrics& metrics, std::function<Result<>()> check_ready) {
  router.add({"GET", "/healthz", {}, [ok = json_response({{"status", "ok"}})](const http::Request&) { return ok; }});
  router.add({"GET", "/readyz", [check_ready = std::move(check_ready)](const http::Request&) {
                const auto ready = check_ready();
                if (ready) return json_response({{"status", "ready"}});
                return json_response({{"status", "not ready"}, {"reason", mask(ready.error().message)}}, 503);
              }});
  router.add({"GET", "/metrics", [&metrics](const http::Request&) {
                return http::respond(200, "text/plain; version=0.0.4; charset=utf-8", metrics.scrape());
              }});
}

}  // namespace weir::api
