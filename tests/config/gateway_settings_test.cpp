#include "config/gateway_settings.hpp"

#include <gmock/gmock.h>

#include "support/files.hpp"

namespace weir::config {
namespace {

class GatewayFiles : public testing::Test {
 protected:
  Result<GatewaySettings> load(bool is_replica = false) {
    for (const auto& [name, contents] : files) folder.write(name, contents);
    return load_gateway_settings(folder.path(), is_replica, [&](const char* name) {
      return variables.contains(name) ? variables.at(name).c_str() : nullptr;
    });
  }

  std::string refusal() {
    const auto settings = load();
    return settings ? "accepted" : settings.error().message;
  }

  test::TempDir folder;
  std::map<std::string, std::string> variables;
  std::map<std::string, std::string> files{
      {"indexers.yaml", "indexers:\n  - name: one\n    host: https://one.example/\n    apiKeyRef: one\n"},
      {"api-keys.yaml", "apiKeys:\n  one: 0012345678\nhydraApiKeys: [client-key]\n"}};
};

TEST_F(GatewayFiles, NoneMeansNoIndexersExceptForAReplica) {
  files.clear();
  EXPECT_TRUE(load()->indexers.empty());
  EXPECT_THAT(load(true).error().message, testing::HasSubstr(".yaml"));
}

TEST_F(GatewayFiles, HaveTheDocumentedDefaults) {
  const auto settings = load(true).value();
  EXPECT_EQ(std::tie(settings.listen.host, settings.listen.port), std::tuple("0.0.0.0", 5076));
  EXPECT_EQ(settings.redis_url, "redis://localhost:6379/0");
  EXPECT_EQ(load()->redis_url, "");
  const auto& one = settings.indexers.at(0);
  EXPECT_EQ(std::tie(one.url, one.key), std::tuple("https://one.example/api", "0012345678"));
  EXPECT_EQ(std::tie(one.timeout, one.cache_ttl, one.page_size), std::tuple(30s, 900s, 100));
}

TEST_F(GatewayFiles, AVariableOverridesTheFileAndAnIndexerOverridesBoth) {
  files["app.yaml"] = "\ufeff---\r\ncache_ttl_seconds: 5\r\nglobal_proxy_url: socks5://a:1\r\ndedupe_by_title: Yes\r\n";
  variables = {{"SH_CACHE_TTL_SECONDS", "7"}, {"SH_REDIS_URL", ""}};
  files["indexers.yaml"] = R"(
common: &common {host: "http://h", apiKeyRef: one, resetTime: 04:30, cacheTtlSeconds: null}
indexers:
  - {<<: *common, name: one}
  - {<<: *common, name: two, cacheTtlSeconds: -1, proxyUrl: "http://b:2", timeoutSeconds: 2.5}
  - {<<: *common, name: off, enabled: false, apiKeyRef: absent}
)";
  const auto settings = load().value();
  ASSERT_EQ(settings.indexers.size(), 2);
  const auto &one = settings.indexers[0], &two = settings.indexers[1];
  EXPECT_TRUE(settings.dedupe_by_title);
  EXPECT_EQ(std::tie(one.cache_ttl, one.route.proxy, one.reset_time), std::tuple(7s, "socks5://a:1", 4h + 30min));
  EXPECT_EQ(std::tie(two.cache_ttl, two.route.proxy, two.timeout), std::tuple(0s, "http://b:2", 2500ms));
}

TEST_F(GatewayFiles, AnErrorNamesTheLineAndTheKey) {
  const std::string sound = files["indexers.yaml"];
  for (const std::string line :
       {"apiHitLimt: 5", "apiHitLimit: many", "nzbPullLimit: -1", "resetTime: '4:30'", "resetTime: 24:00",
        "resetTimezone: Mars/Olympus", "searchTypes: [tv]", "name: twice", "categories: 5000", "proxyUrl: ftp://p",
        "downloadFunction: fetch", "enabled: maybe"}) {
    files["indexers.yaml"] = sound + "    " + line + '\n';
    EXPECT_THAT(refusal(), testing::HasSubstr("indexers.yaml:5: " + line.substr(0, line.find(':')) + ' '));
  }
  files["indexers.yaml"] = sound + "  - [\n";
  EXPECT_THAT(refusal(), testing::HasSubstr("is not valid YAML"));
  variables["SH_PORT"] = "http";
  EXPECT_EQ(refusal(), "SH_PORT must be a number from 0 to 65535");
}

TEST_F(GatewayFiles, RefusePlaceholdersAndMissingKeys) {
  const std::pair<const char*, const char*> refusals[] = {
      {"apiKeys: {one: CHANGE_ME}\nhydraApiKeys: [client-key]", "api-keys.yaml:1: one still holds a placeholder"},
      {"apiKeys: {one: k}\nhydraApiKeys: [YOUR_HYDRA_API_KEY]", "api-keys.yaml:2: hydraApiKeys still holds"},
      {"apiKeys: {one: k}\nhydraApiKeys: []", "hydraApiKeys must list at least one key"},
      {"apiKeys: {one: k}\nhydraApiKeys: ['']", "no empty one"},
      {"hydraApiKeys: [client-key]", "indexers.yaml:4: apiKeyRef names no entry"}};
  for (const auto& [keys, message] : refusals) {
    files["api-keys.yaml"] = keys;
    EXPECT_THAT(refusal(), testing::HasSubstr(message));
  }
}

TEST_F(GatewayFiles, ATimeZoneIsANameAndNeverAPath) {
  const std::string indexer = files["indexers.yaml"];
  for (const char* path : {"/usr/share/zoneinfo/UTC", "../zoneinfo/UTC", "file:UTC"}) {
    files["indexers.yaml"] = indexer + "    resetTimezone: " + path;
    EXPECT_THAT(refusal(), testing::HasSubstr("resetTimezone must be an IANA time zone")) << path;
  }
}

TEST_F(GatewayFiles, SeveralMappingsCanBeMergedButNotOneIntoItself) {
  files["indexers.yaml"] =
      "a: &a {apiHitLimit: 5}\nb: &b {apiHitLimit: 6, nzbPullLimit: 7}\n" + files["indexers.yaml"] + "    <<: [*a, *b]";
  const auto one = load().value().indexers.at(0);
  EXPECT_EQ(std::tie(one.hit_limit, one.pull_limit), std::tuple(5, 7));
  files["app.yaml"] = "&a {<<: [*a, *a]}";
  EXPECT_THAT(refusal(), testing::HasSubstr("app.yaml:1: expected"));
}

}  // namespace
}  // namespace weir::config
