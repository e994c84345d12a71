#include <gmock/gmock.h>

#include <set>

#include "api/v1/openapi.hpp"
#include "cli/daemon.hpp"
#include "store/definitions.hpp"
#include "store/schema.hpp"
#include "support/files.hpp"

// Both the stored databases and the OpenAPI document are held to what the real routes answer.
namespace weir::cli {
namespace {

using api::Json;

const Path formats_dir = test::source_dir / "tests/formats";

// Runs the job on a daemon that has opened the stored database, and polls nothing.
void with_stored_format(const Path& format, const std::function<void(Daemon&, const http::Router&)>& job) {
  const test::TempDir data;
  std::filesystem::copy(format / "vault-key", data.path());
  store::Sql(data.write("weir.db", ""), true).run_script(test::contents_of(format / "weir.sql"));
  const auto ran =
      with_daemon({.config = data.write("weir.toml", ""), .data_dir = data.path()}, [&](Daemon& daemon) -> Result<> {
        http::Auth auth(daemon.api_key, daemon.pipeline.context.clock);
        job(daemon, make_router(daemon, auth));
        return {};
      });
  ASSERT_TRUE(ran.has_value()) << ran.error().message
                               << "\nIf the newest format is not released yet, run tests/commands/record-format.";
}

Json answer_to(const Daemon& daemon, const http::Router& router, const std::string& path) {
  http::Request request{.method = "GET",
                        .path = path,
                        .query = {{"state", "all"}, {"q", "show"}},
                        .headers = {{"X-Api-Key", daemon.api_key}}};
  const http::Endpoint& endpoint = router.route(request);
  const auto quick = endpoint.quick ? endpoint.quick(request) : std::nullopt;
  const http::Response response = quick ? *quick : endpoint.handler(request);
  EXPECT_EQ(response.status, 200) << path << ": " << *response.body;
  return Json::parse(*response.body);
}

// Each documented GET that answers JSON, with every id and name that the list above it has.
std::map<std::string, Json> schemas_by_path(const Daemon& daemon, const http::Router& router) {
  std::map<std::string, Json> schemas;
  const Json document = api::v1::openapi_document();
  for (const auto& [path, item] : document.at("paths").items()) {
    const Json schema = item.value("/get/responses/200/content/application~1json/schema"_json_pointer, Json());
    const auto open = path.find('{');
    if (!schema.is_null() && open == std::string::npos) schemas[path] = schema;
    if (schema.is_null() || open == std::string::npos) continue;
    const std::string key = path.substr(open + 1, path.find('}') - open - 1);
    for (const Json& entry : answer_to(daemon, router, path.substr(0, open - 1))) {
      schemas[replace_all(path, '{' + key + '}', replace_all(entry.at(key).dump(), "\"", ""))] = schema;
    }
  }
  return schemas;
}

// What the schema does not allow or does not mention.
std::string fault_in(const Json& value, const Json& schema, const Json& document) {
  if (schema.contains("$ref")) {
    return fault_in(value, document.at(Json::json_pointer(schema.value("$ref", "").substr(1))), document);
  }
  if (schema.contains("anyOf")) return value.is_null() ? "" : fault_in(value, schema.at("anyOf").at(0), document);
  const auto has = [&](const char* key, const Json& wanted) {
    return !schema.contains(key) || std::count(schema.at(key).begin(), schema.at(key).end(), wanted) > 0;
  };
  if (!has("type", value.is_number_integer() ? "integer" : value.type_name()) || !has("enum", value)) {
    return " cannot be " + value.dump();
  }
  if (!schema.contains(value.is_array() ? "items" : "properties")) return "";
  for (const auto& [key, member] : value.items()) {
    const Json inner = value.is_array() ? schema.at("items") : schema.at("properties").value(key, Json());
    const std::string fault = inner.is_null() ? " is not documented" : fault_in(member, inner, document);
    if (!fault.empty()) return '/' + key + fault;
  }
  return "";
}

Path newest_format() { return formats_dir / std::to_string(store::all_migrations().size()); }

}  // namespace

TEST(StoredFormats, EachOpensWithNothingMissing) {
  for (std::size_t number = 1; number <= store::all_migrations().size(); ++number) {
    const Path format = formats_dir / std::to_string(number);
    with_stored_format(format, [&](Daemon& daemon, const http::Router& router) {
      const Json recorded = Json::parse(test::contents_of(format / "answers.json"));
      ASSERT_GT(recorded.size(), 10);
      for (const auto& [path, answer] : recorded.items()) {
        for (const Json& change : Json::diff(answer, answer_to(daemon, router, path))) {
          EXPECT_EQ(change.at("op"), "add") << path << ": " << change;
        }
      }
      const auto& context = daemon.pipeline.context;
      EXPECT_EQ(context.vault.unseal(context.db.read(store::all_indexers).value().at(0).secret), "sealed-indexer-key");
    });
  }
}

// Run by tests/commands/record-format.
TEST(StoredFormats, DISABLED_RecordTheAnswersOfTheNewest) {
  with_stored_format(newest_format(), [](Daemon& daemon, const http::Router& router) {
    Strings lines;
    for (const auto& [path, schema] : schemas_by_path(daemon, router)) {
      const auto is_path = [&path = path](const char* end) { return path.ends_with(end); };
      if (std::ranges::any_of(std::array{"/status", "/export", "/health", "z", ".json", "/why", "/matching", "/rss"},
                              is_path)) {
        continue;  // not stored
      }
      lines.push_back(Json(path).dump() + ": " + answer_to(daemon, router, path).dump());
    }
    ASSERT_TRUE(write_file(newest_format() / "answers.json", "{\n" + join(lines, ",\n") + "\n}\n").has_value());
  });
}

TEST(OpenApi, HasExactlyTheJsonRoutesOfTheRouter) {
  with_stored_format(newest_format(), [](Daemon& daemon, const http::Router& router) {
    std::set<std::string> routed;
    for (const http::Endpoint& endpoint : router.endpoints()) {
      const std::string& path = endpoint.pattern;
      const bool is_newznab =
          path == "/api" || path == "/api/api" || path.starts_with("/api/:") || path.starts_with("/torznab");
      if (is_newznab || path.starts_with("/api/v2") || path == "/mcp" || path == "/metrics") continue;
      routed.insert(lower(endpoint.method) + ' ' + path);
    }
    const Json served = answer_to(daemon, router, "/openapi.json");
    for (const auto& [path, item] : served.at("paths").items()) {
      for (const auto& [method, operation] : item.items()) {
        const std::string route = method + ' ' + replace_all(replace_all(path, "{", ":"), "}", "");
        EXPECT_TRUE(method == "parameters" || routed.erase(route) == 1) << route << " is not in the router";
      }
    }
    EXPECT_THAT(routed, testing::IsEmpty()) << "these are not in spec/openapi.yaml";
  });
}

TEST(OpenApi, DescribesEveryFieldThatIsRead) {
  with_stored_format(newest_format(), [](Daemon& daemon, const http::Router& router) {
    const Json document = api::v1::openapi_document();
    for (const auto& [path, schema] : schemas_by_path(daemon, router)) {
      EXPECT_EQ(fault_in(answer_to(daemon, router, path), schema, document), "") << path;
    }
    EXPECT_EQ(fault_in({{"id", "7"}}, document.at("components").at("schemas").at("Feed"), document),
              "/id cannot be \"7\"");
  });
}

}  // namespace weir::cli
