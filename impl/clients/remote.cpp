#include "clients/remote.hpp"

#include "base/crypto.hpp"
#include "base/json_reader.hpp"
#include "base/secret.hpp"

namespace weir::clients {

std::string Remote::endpoint(std::string_view path) const {
  const std::string base = settings_.url.substr(0, settings_.url.find_last_not_of('/') + 1);
  const std::string_view base_path = std::string_view(base).substr(base.find("://") + 3);
  for (std::size_t end = path.size(); end > 0; end = path.rfind('/', end - 1)) {
    if (base_path.ends_with(path.substr(0, end))) return base + std::string(path.substr(end));
  }
  return base + std::string(path);
}

net::Request Remote::json_request(std::string_view path, const Json& body) const {
  net::Request request{.url = endpoint(path), .headers = {{"Content-Type", "application/json"}}};
  request.body = body.dump(-1, ' ', false, Json::error_handler_t::replace);
  if (!settings_.username.empty() || !settings_.password.empty()) {
    request.headers.emplace_back("Authorization", "Basic " + to_base64(settings_.username + ':' + settings_.password));
  }
  return request;
}

Result<net::Response> Remote::send(net::Request request) const {
  request.max_bytes = 256 << 20;  // some can only list their whole history
  request.follow_redirects = false;
  return fetcher_.fetch(request).map_error([](const Error& error) { return Error{Errc::unavailable, error.message}; });
}

tl::unexpected<Error> unexpected_status(const net::Response& response) {
  const int status = response.status;
  const std::string answered = fmt::format("{} answered {}", mask_url(response.url), status);
  if (status == 401 || status == 403) return fail(Errc::unavailable, "{}: the credentials are refused", answered);
  if (const auto target = response.header("Location"); !target.empty()) {
    return fail(Errc::unavailable, "{}: it has moved to {}", answered, mask(one_line(target)));
  }
  const bool concerns_this_request = status == 400 || status == 413 || status == 500;
  return fail(concerns_this_request ? Errc::failed : Errc::unavailable, "{}", answered);
}

Result<Json> json_of(const net::Response& response) {
  if (!response.ok()) return unexpected_status(response);
  if (auto json = parse_json(response.body, "the answer"); json && json->is_structured()) return json;
  return fail(Errc::unavailable, "{} did not answer in JSON: check the url and the type", mask_url(response.url));
}

tl::unexpected<Error> not_like(std::string_view program) {
  return fail(Errc::unavailable, "the answer is not one of {}: check the url and the type", program);
}

const Json& value_at(const Json& json, const char* pointer) {
  static const Json null;
  const Json::json_pointer path(pointer);
  return json.contains(path) ? json.at(path) : null;
}

std::string text_at(const Json& json, const char* pointer) {
  const Json& value = value_at(json, pointer);
  return value.is_string() ? one_line(value.get_ref<const std::string&>()) : "";
}

}  // namespace weir::clients
