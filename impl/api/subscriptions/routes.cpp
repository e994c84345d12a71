#include "api/subscriptions/routes.hpp"

#include "api/subscriptions/operation.hpp"
#include "base/secret.hpp"
#include "store/definitions.hpp"

namespace weir::api::subscriptions {
namespace {

int coded_status(const Error& error) {
  static const std::map<std::string_view, int> by_id{
      {"request.not_json", 400},           {"request.invalid_id", 400},
      {"request.query_invalid", 400},      {"request.bulk_range", 400},
      {"subscription.url_invalid", 400},   {"subscription.url_scheme", 400},
      {"indexer.url_invalid", 400},        {"indexer.url_scheme", 400},
      {"backup.area_missing", 400},        {"site_rules.id_mismatch", 400},
      {"auth.session_required", 401},      {"auth.scope_insufficient", 403},
      {"request.cross_site_refused", 403}, {"request.content_type_unsupported", 415}};
  if (const auto found = by_id.find(error.id); found != by_id.end()) return found->second;
  return error.code == Errc::invalid ? 422 : status_of(error);
}

// The admin's key or session has every scope.
Result<Caller> identify(polling::Pipeline& pipeline, http::Auth& auth, const http::Request& request) {
  const auto access = auth.check(request);
  if (access == http::Auth::Access::granted) return Caller{{name_of(Scope::all)}};
  for (const auto token : http::presented_keys(request)) {
    const auto key =
        TRY(pipeline.context.db.read([&](store::Sql& sql) { return store::api_key_with_token(sql, token); }));
    if (key) return Caller{key->scopes};
  }
  if (access == http::Auth::Access::cross_site) {
    return fail_as("request.cross_site_refused", Errc::invalid, "a page of another site cannot use this session");
  }
  return fail_as("auth.session_required", Errc::invalid, "Invalid or missing API key");
}

Result<Json> input_of(const http::Request& request) {
  Json input = Json::object();
  if (request.method == "GET") {
    for (const auto& [name, value] : request.query) {
      const auto number = parse_number(value);
      input[one_line(name)] =
          number ? Json(*number) : Json(replace_all(one_line(value), " ", "+"));  // the + of a time's zone
    }
    return input;
  }
  if (trim(request.body).empty()) return input;
  // A form type is let through, since curl -d sends it for JSON too.
  const std::string type = lower(request.header("Content-Type"));
  if (!type.empty() && type.find("json") == std::string::npos &&
      !type.starts_with("application/x-www-form-urlencoded")) {
    return fail_as("request.content_type_unsupported", Errc::invalid, "the body must be application/json");
  }
  return parse_json(request.body, "the body").map_error([](const Error& error) {
    return Error{error.code, error.message, "request.not_json"};
  });
}

http::Response coded_error(Error error) {
  const int status = coded_status(error);
  if (error.id == "request.not_json") error.id = "request.body_invalid";
  if (error.id == "subscription.probe_url_invalid") error.id = "subscription.url_invalid";
  http::Response response = json_response(error_json(error), status);
  if (status == 401) response.headers.emplace_back("WWW-Authenticate", "Bearer");
  return response;
}

Reply answer_rest(polling::Pipeline& pipeline, const Operation& operation, const Caller& caller,
                  const http::Request& request) {
  TRY(caller.need(operation.scope));
  const Json input = TRY(input_of(request));
  auto output = operation.run({pipeline, caller, request.capture("id"), input});
  if (!output && request.method == "GET" && output.error().id == "request.body_invalid") {
    output.error().id = "request.query_invalid";
  }
  if (!output) return fail(output.error());
  return operation.status == 202 || operation.status == 204 ? http::Response{operation.status}
                                                            : json_response(*output, operation.status);
}

}  // namespace

Result<> Caller::need(Scope scope) const {
  const auto has = [&](Scope one) { return std::ranges::count(scopes, name_of(one)) > 0; };
  const bool implies_read = has(Scope::intake) || has(Scope::queue) || has(Scope::config) || has(Scope::admin);
  if (has(Scope::all) || has(scope) || (scope == Scope::read && implies_read)) return {};
  return fail(Error{Errc::invalid,
                    fmt::format("this key lacks the scope {}", name_of(scope)),
                    "auth.scope_insufficient",
                    {{"scope", name_of(scope)}}});
}

Result<std::string> Call::uid() const {
  const auto is_in_place = [&, at = 0](unsigned char c) mutable {
    const int position = at++;
    return position == 8 || position == 13 || position == 18 || position == 23 ? c == '-' : std::isxdigit(c) != 0;
  };
  if (id.size() == 36 && std::ranges::all_of(id, is_in_place)) return lower(id);
  return fail_as("request.invalid_id", Errc::invalid, "the id is not a UUID");
}

Json error_json(const Error& error, const char* message_field) {
  const char* fallback = error.code == Errc::storage ? "internal.error" : "request.failed";
  Json json{{message_field, mask(error.message)}, {"code", error.id.empty() ? fallback : error.id}};
  for (const auto& [name, value] : error.params) json["params"][name] = value;
  return json;
}

void add_routes(http::Router& router, http::Auth& auth, polling::Pipeline& pipeline) {
  // Looking a key up is one indexed read, which waits for no writer.
  const auto admit = [&auth, &pipeline](const http::Request& request) -> std::optional<http::Response> {
    const auto caller = identify(pipeline, auth, request);
    return caller ? std::nullopt : std::optional(coded_error(caller.error()));
  };
  const auto add = [&](const char* method, const std::string& path, auto answer) {
    const auto handle = [&auth, &pipeline, answer](const http::Request& request) {
      const Reply reply =
          identify(pipeline, auth, request).and_then([&](const Caller& caller) { return answer(caller, request); });
      return reply ? *reply : coded_error(reply.error());
    };
    router.add({.method = method, .pattern = path, .handler = handle, .admit = admit});
  };
  std::vector<Operation> operations;
  for (const auto& group : {item_operations(), search_operations(), indexer_operations(), subscription_operations(),
                            site_rule_operations(), key_operations()}) {
    operations.insert(operations.end(), group.begin(), group.end());
  }
  for (const Operation& operation : operations) {
    if (operation.path == nullptr) continue;
    add(operation.method, std::string("/api/v1") + operation.path,
        [&pipeline, operation](const Caller& caller, const http::Request& request) {
          return answer_rest(pipeline, operation, caller, request);
        });
  }
  add("POST", "/mcp", [&pipeline, operations](const Caller& caller, const http::Request& request) -> Reply {
    return answer_mcp(pipeline, operations, caller, request);
  });
  router.add({"GET", "/api/v1/health", {}, [](const http::Request&) {
                return json_response({{"status", "ok"}, {"version", WEIR_VERSION}});
              }});
}

}  // namespace weir::api::subscriptions
