#include "api/common/json_api.hpp"

#include "base/secret.hpp"

namespace weir::api {

std::string dump(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

http::Response json_response(const Json& body, int status) {
  return http::respond(status, "application/json", dump(body));
}

int status_of(const Error& error) {
  switch (error.code) {
    case Errc::invalid: return 400;
    case Errc::not_found: return 404;
    case Errc::conflict: return 409;
    case Errc::unavailable:
    case Errc::failed: return 502;
    case Errc::storage: break;
  }
  return 500;
}

http::Response error_response(const Error& error, int status) {
  return json_response({{"error", mask(error.message)}}, status);
}

Result<Json> json_body(const http::Request& request) {
  if (trim(request.body).empty()) return Json::object();
  Json body = TRY(parse_json(request.body, "the body"));
  if (!body.is_object()) return fail(Errc::invalid, "the body is not a JSON object");
  return body;
}

Result<std::int64_t> count_parameter(const http::Request& request, std::string_view name, std::int64_t fallback) {
  const auto text = request.parameter(name);
  const auto count = text ? parse_number(*text).value_or(-1) : fallback;
  if (count < 0) return fail(Errc::invalid, "{} must be a whole number, 0 or more", name);
  return count;
}

Result<std::vector<std::int64_t>> ids_parameter(const http::Request& request, std::string_view name) {
  std::vector<std::int64_t> ids;
  for (const std::string& text : split_list(request.parameter(name).value_or(""), ",")) {
    const auto id = parse_number(text);
    if (!id) return fail(Errc::invalid, "{} must be ids with commas between them", name);
    ids.push_back(*id);
  }
  return ids;
}

Result<std::int64_t> id_of(const http::Request& request, std::string_view thing) {
  if (const auto id = parse_number(request.capture("id"))) return *id;
  return fail(Errc::not_found, "no {} {}", thing, request.capture("id"));
}

void JsonRoutes::add(const char* method, const char* pattern, std::function<Reply(const http::Request&)> handler) {
  const auto answer = [handler = std::move(handler)](const http::Request& request) {
    Reply reply = handler(request);
    return reply ? *std::move(reply) : error_response(reply.error(), status_of(reply.error()));
  };
  const auto guard = [&auth = auth_](const http::Request& request) -> std::optional<http::Response> {
    const auto access = auth.check(request);
    if (access == http::Auth::Access::granted) return std::nullopt;
    if (access == http::Auth::Access::cross_site) {
      return http::refuse(403, "a page of another site cannot use this session");
    }
    return http::refuse(401, "Invalid or missing API key");
  };
  router_.add({method, pattern, answer, guard, guard});
}

}  // namespace weir::api
