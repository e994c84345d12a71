#include "conformance/harness/tamper.hpp"

#include "conformance/harness/data.hpp"
#include "conformance/harness/target.hpp"

namespace conform {
namespace {

constexpr const char* faults_shape = R"({"fault": [{
  "about": "", "caught_by": "", "when": "",
  "request": [""], "request_headers": {"*": ""}, "swallow": 0, "twice": true, "dies_on": "", "hangs_on": "",
  "response": [""], "response_headers": {"*": ""}, "status": [0],
  "upstream": [""], "upstream_status": [0],
  "settings": {"*": null}, "before_restart": [""]}]})";

// `edit` is [pattern, replacement], or absent.
std::string edited(const std::string& text, const Json& edit) {
  return edit.exists() ? mocks::regex_replace(text, edit.at(0).str(), edit.at(1).str()) : text;
}

// `change` is [from, to], or absent.
int changed_status(int status, const Json& change) {
  return change.at(0) == status ? static_cast<int>(change.at(1).integer()) : status;
}

// Sets the headers that `changes` names, removes those that it leaves empty, and drops those about framing.
Fields changed_headers(Fields headers, const Json& changes, const Variables& variables) {
  const Json all = changes.merged({{"Content-Length", ""}, {"Transfer-Encoding", ""}, {"Connection", ""}});
  for (const std::string& name : all.keys()) {
    std::erase_if(headers, [&](const auto& header) { return mocks::lower(header.first) == mocks::lower(name); });
    if (all[name] != "") headers.emplace_back(name, expand(all[name].str(), variables).value_or(""));
  }
  return headers;
}

bool applies(const Json& fault, const mocks::Request& request) {
  return !mocks::regex_find(request.method + " " + request.target, fault["when"].otherwise("").str()).empty();
}

}  // namespace

std::vector<Json> load_faults() {
  std::vector<Json> faults;
  for (const std::string& file : mocks::files_below(data_path("conformance/faults"), ".toml")) {
    const Json table = read_toml(file);
    check_shape(table, Json::parse(faults_shape), file);
    for (const Json& fault : table["fault"].otherwise(Json::list()).items()) {
      if (!fault["about"].exists() || !fault["caught_by"].exists()) {
        throw std::runtime_error(file + ": a fault needs about and caught_by: " + fault.dump());
      }
      faults.push_back(fault);
    }
  }
  return faults;
}

TamperingProxy::TamperingProxy(Json fault, Client server, Variables variables, Signal signal_server)
    : fault_(std::move(fault)),
      server_(std::move(server)),
      variables_(std::move(variables)),
      signal_server_(std::move(signal_server)) {
  front_.on("*", [this](const mocks::Request& request) { return relay(request); });
}

mocks::Reply TamperingProxy::relay(const mocks::Request& request) {
  const Json fault = applies(fault_, request) ? fault_ : Json();
  if (fault["swallow"].exists()) return {.status = static_cast<int>(fault["swallow"].integer())};
  const Call call{request.method, edited(request.target, fault["request"]),
                  changed_headers(request.headers, fault["request_headers"], variables_),
                  edited(request.body, fault["request"])};
  try {
    if (fault["twice"] == true) server_.send(call);
    const Response response = server_.send(call);
    if (Json(response.body).includes(fault["dies_on"])) signal_server_("KILL");
    if (Json(response.body).includes(fault["hangs_on"])) signal_server_("STOP");
    return {.status = changed_status(response.status, fault["status"]),
            .headers = changed_headers(response.headers, fault["response_headers"], variables_),
            .body = edited(response.body, fault["response"])};
  } catch (const std::runtime_error&) {
    return {.reset = true};
  }
}

void tamper_upstream(const Json& fault, const mocks::Request& request, mocks::Reply& reply) {
  if (!fault.exists() || !applies(fault, request)) return;
  reply.status = changed_status(reply.status, fault["upstream_status"]);
  reply.body = edited(reply.body, fault["upstream"]);
}

}  // namespace conform
