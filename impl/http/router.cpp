#include "http/router.hpp"

#include "base/url.hpp"

namespace weir::http {
namespace {

// Takes "/first" off the front of a path, and returns "first".
std::string_view pop_segment(std::string_view& path) {
  const auto segment = path.substr(1, path.find('/', 1) - 1);
  path.remove_prefix(segment.size() + 1);
  return segment;
}

std::optional<Fields> match_path(std::string_view pattern, std::string_view path) {
  Fields captures;
  while (!pattern.empty() && path.starts_with('/')) {
    const auto wanted = pop_segment(pattern);
    const auto got = pop_segment(path);
    if (wanted.starts_with(':') && !got.empty()) {
      captures.emplace_back(wanted.substr(1), percent_decode(got));
    } else if (wanted != got) {
      return std::nullopt;
    }
  }
  if (!pattern.empty() || !(path.empty() || path == "/")) return std::nullopt;
  return captures;
}

}  // namespace

const Endpoint& Router::route(Request& request) const {
  constexpr auto refuse_path = [](const Request&) { return refuse(404, "no such route"); };
  constexpr auto refuse_method = [](const Request& refused) {
    Response response = refuse(405, "this route does not take that method");
    response.headers.emplace_back("Allow", refused.capture("allow"));
    return response;
  };
  static const Endpoint no_path{.quick = refuse_path, .admit = refuse_path};
  static const Endpoint no_method{.quick = refuse_method, .admit = refuse_method};
  Strings allowed;
  for (const Endpoint& endpoint : endpoints_) {
    auto captures = match_path(endpoint.pattern, request.path);
    if (!captures) continue;
    if (endpoint.method == "*" || endpoint.method == request.method) {
      request.captures = *std::move(captures);
      return endpoint;
    }
    allowed.push_back(endpoint.method);
  }
  request.captures = {{"allow", join(allowed, ", ")}};
  return allowed.empty() ? no_path : no_method;
}

}  // namespace weir::http
