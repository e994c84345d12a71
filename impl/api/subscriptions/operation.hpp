#pragma once

#include "api/common/json_api.hpp"
#include "polling/pipeline.hpp"

// Each operation is written once, and reached both as a REST route and as an MCP tool.
namespace weir::api::subscriptions {

enum class Scope { read, intake, queue, config, secrets, admin, metrics, all };
constexpr auto names_of(Scope /*value*/) {
  return std::array{"api:read",    "api:intake", "api:queue",   "api:config",
                    "api:secrets", "api:admin",  "api:metrics", "api:*"};
}

struct Caller {
  Strings scopes;
  bool is_mcp = false;

  Result<> need(Scope scope) const;
};

struct Call {
  polling::Pipeline& pipeline;
  const Caller& caller;
  std::string id;  // of the thing that the route names
  Json input;      // the body, or the query's parameters

  // The id, which must be a UUID.
  Result<std::string> uid() const;

  template <class Job>
  auto read(Job job) const {
    return pipeline.context.db.read(job);
  }
};

struct Operation {
  const char* method;
  const char* path;  // after /api/v1
  Scope scope;
  Result<Json> (*run)(const Call& call);
  int status = 200;  // 202 and 204 send no body
  // As an MCP tool, if it is one. An argument is name:type, with ! if it is required. `definition` is the whole input.
  const char* tool = nullptr;
  const char* arguments = "";
  const char* description = "";
};

std::vector<Operation> subscription_operations();
std::vector<Operation> item_operations();
std::vector<Operation> indexer_operations();
std::vector<Operation> search_operations();
std::vector<Operation> site_rule_operations();
std::vector<Operation> key_operations();

// Only the admin may change anything of a kind that runs programs, and never over MCP.
Result<> check_may_touch(const Call& call, const std::string& kind);
// The id of the call's subscription, after that check.
Result<std::string> uid_to_touch(const Call& call);

// {error, code, params}
Json error_json(const Error& error, const char* message_field = "error");

http::Response answer_mcp(polling::Pipeline& pipeline, const std::vector<Operation>& operations, Caller caller,
                          const http::Request& request);

}  // namespace weir::api::subscriptions
