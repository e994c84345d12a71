#pragma once

#include <nlohmann/json.hpp>

#include "base/json_reader.hpp"
#include "http/auth.hpp"
#include "http/router.hpp"

namespace weir::api {

using Json = nlohmann::json;
using Reply = Result<http::Response>;

std::string dump(const Json& json);
http::Response json_response(const Json& body, int status = 200);
int status_of(const Error& error);
// {"error": message}, masked.
http::Response error_response(const Error& error, int status);

template <class Range, class Shape>
Json json_list(const Range& values, Shape shape) {
  Json list = Json::array();
  for (const auto& value : values) list.push_back(shape(value));
  return list;
}

inline Json page_json(std::int64_t total, Json items) { return {{"total", total}, {"items", std::move(items)}}; }

// An object. An empty body is {}.
Result<Json> json_body(const http::Request& request);

Result<std::int64_t> count_parameter(const http::Request& request, std::string_view name, std::int64_t fallback);
// With commas between them.
Result<std::vector<std::int64_t>> ids_parameter(const http::Request& request, std::string_view name);

// The route's :id. One that is not a number names no `thing`.
Result<std::int64_t> id_of(const http::Request& request, std::string_view thing);

// Adds routes that need the admin's key or session, and that answer errors as {"error": message}.
class JsonRoutes {
 public:
  JsonRoutes(http::Router& router, http::Auth& auth) : router_(router), auth_(auth) {}

  template <class Service>
  void add(const char* method, const char* pattern, Service& service,
           Reply (*handler)(Service&, const http::Request&)) {
    add(method, pattern, [&service, handler](const http::Request& request) { return handler(service, request); });
  }
  void add(const char* method, const char* pattern, std::function<Reply(const http::Request&)> handler);

 private:
  http::Router& router_;
  http::Auth& auth_;
};

}  // namespace weir::api
