#include <algorithm>

#include "conformance/cases/newznab/hydra.hpp"
#include "mocks/proxy.hpp"

namespace conform {
namespace {

// Sends one inline command to the target's Redis, and returns the replies as they came.
std::string tell_redis(Case& c, const std::string& command) {
  const Sidecar& redis = c.sidecar("redis");
  const auto socket = mocks::Socket::connect(redis.host(), redis.port());
  socket->write(c.server().expand("AUTH ${redis.password}\r\nSELECT ${redis.database}\r\n") + command + "\r\nQUIT\r\n");
  return socket->read(1 << 20);
}

CASE("newznab/config/variables-override-the-file", "NN-CONFIG-VARIABLES NN-CONFIG-AGENT", "own-server") {
  Hydra hydra(c);
  hydra.set_app({{"user_agent", "FromFile/1"}, {"max_results_per_indexer", 7}});
  c.server().set_env("SH_USER_AGENT", "FromVariable/2");
  auto& indexer = hydra.add("a");
  indexer.add({"Show", listing_time});
  hydra.download(hydra.search("show").items().at(0));
  EXPECT_IS(indexer.searches().at(0).param("limit"), "7");
  EXPECT_IS(indexer.downloads().size(), 1);
  for (const auto& request : indexer.requests()) EXPECT_IS(request.header("User-Agent"), "FromVariable/2");
}

CASE("newznab/config/files-and-paths", "NN-CONFIG-FILES", "own-server") {
  Hydra hydra(c);
  auto& indexer = hydra.add("a");
  c.server().write_file("elsewhere/list.yaml", "# Mine\nindexers:\n  - name: b\n    host: " + indexer.url() +
                                                   "\n    apiPath: /v2/api\n    apiKeyRef: a_key\n");
  c.server().set_env("SH_INDEXERS_FILE", c.server().dir() + "/elsewhere/list.yaml");
  hydra.search("show");
  EXPECT_IS(indexer.requests("/v2/api").at(0).param("apikey"), indexer.key());
  EXPECT_IS(indexer.count("/api"), 0);
}

CASE("newznab/config/proxies", "NN-CONFIG-PROXY", "own-server") {
  Hydra hydra(c);
  auto &global = c.mock<mocks::Proxy>(), &own = c.mock<mocks::Proxy>();
  hydra.set_app({{"global_proxy_url", global.url("http")}});
  auto &a = hydra.add("a"), &b = hydra.add("b", {{"proxyUrl", own.url("socks5")}});
  for (auto* indexer : {&a, &b}) indexer->add({"Show", listing_time});
  const Answer page = hydra.search("show");
  for (const Entry& item : page.items()) EXPECT_IS(hydra.download(item).error, 0);
  EXPECT_IS(a.downloads().size() + b.downloads().size(), 2);
  global.stop();
  own.stop();
  EXPECT_IS(hydra.search("other").error, 900);
  for (const auto& request : a.requests()) EXPECT_IS(request.peer, global.host());
  for (const auto& request : b.requests()) EXPECT_IS(request.peer, own.host());
}

CASE("newznab/config/bad-files-stop-the-start", "NN-CONFIG-REFUSED", "own-server") {
  const auto starts = [&](const Json& settings, const Strings& client_keys) {
    Hydra hydra(c);
    hydra.add("a", settings);
    hydra.set_client_keys(client_keys);
    return c.server().try_start();
  };
  ASSERT_FALSE(starts(Json::object(), {}));
  EXPECT_HAS(c.server().log(), "hydraApiKeys");
  for (const auto& [key, value] : Fields{{"name", "a:b"}, {"resetTime", "7:00"}, {"resetTimezone", "Mars/Olympus"}}) {
    ASSERT_FALSE(starts(Json::object().with(key, value), {c.tag()})) << key;
  }
  ASSERT_TRUE(starts(Json::object(), {c.tag()}));
  EXPECT_STATUS(c.anonymous().get("/healthz"), 200);
}

CASE("newznab/config/placeholders-stop-the-start", "NN-CONFIG-PLACEHOLDER", "own-server") {
  Hydra hydra(c);
  hydra.add("a");
  hydra.set_client_keys({"CHANGE_ME_hydra_key"});
  ASSERT_FALSE(c.server().try_start());
  Hydra(c).add("a", Json::object(), {.key = "CHANGE_ME"});
  ASSERT_FALSE(c.server().try_start());
  EXPECT_HAS(c.server().log(), "a_key");
}

CASE("newznab/operation/health", "NN-HEALTH", "own-server") {
  Hydra hydra(c);
  hydra.add("down").stop();
  EXPECT_IS(hydra.client().get("/healthz").json()["status"], "ok");
  EXPECT_IS(hydra.client().get("/readyz").json()["status"], "ready");
}

CASE("newznab/operation/metrics", "NN-METRICS", "own-server") {
  Hydra hydra(c);
  hydra.add("a", {{"apiHitLimit", 5}, {"nzbPullLimit", 1}, {"resetTime", time_of_day(12h)}})
      .add({"Show", listing_time});
  hydra.search("show");
  const Entry item = hydra.search("show").items().at(0);
  for (int time = 0; time < 2; ++time) hydra.download(item);
  const std::map<std::string, double> series{{R"(search_requests_total{function="search"})", 2},
                                             {R"(search_duration_seconds_count{function="search"})", 2},
                                             {R"(indexer_api_hits_total{indexer="a"})", 1},
                                             {R"(indexer_nzb_pulls_total{indexer="a"})", 1},
                                             {R"(indexer_limit_reached_total{indexer="a",kind="nzb"})", 1},
                                             {R"(cache_hits_total{indexer="a"})", 1},
                                             {R"(cache_misses_total{indexer="a"})", 1},
                                             {R"(limit_remaining{indexer="a",kind="api"})", 4}};
  for (const auto& [name, value] : series) EXPECT_IS(hydra.metric("stateless_hydra_" + name), value) << name;
}

CASE("newznab/operation/errors-are-counted", "NN-METRICS", "own-server") {
  Hydra hydra(c);
  hydra.add("a").spoil_searches(mocks::parse_fault("status=500"));
  hydra.search("show");
  EXPECT_IS(hydra.metric(R"(stateless_hydra_indexer_errors_total{indexer="a"})"), 1.0);
}

CASE("newznab/replicas/share-cache-and-tokens", "NN-SHARE-CACHE NN-SHARE-TOKENS", "sidecar:redis") {
  Hydra one(c);
  auto& indexer = one.add("a");
  const auto listing = indexer.add({"Show", listing_time});
  const Hydra two = one.replica();
  const Entry item = one.search("show").items().at(0);
  EXPECT_IS(two.ask({{"t", "getnzb"}, {"id", item.guid}}).body, indexer.file_of(listing));
  EXPECT_IS(two.search("show").titles(), {"Show"});
  EXPECT_IS(indexer.searches().size(), 1);
}

CASE("newznab/replicas/share-requests-and-budgets", "NN-SHARE-BUDGET NN-CACHE-FLIGHT", "sidecar:redis") {
  Hydra one(c);
  auto& indexer = one.add("a", {{"apiHitLimit", 11}, {"resetTime", time_of_day(12h)}});
  indexer.spoil_searches(slow_answers());
  const std::array replicas{one, one.replica()};
  for (const Hydra& replica : replicas) replica.client();
  EXPECT_IS(std::ranges::count(burst(200, [&](int at) { return replicas.at(at % 2).search("same"); }), 0), 200);
  EXPECT_IS(indexer.searches().size(), 1);
  const auto codes = burst(200, [&](int at) { return replicas.at(at % 2).search(std::to_string(at)); });
  EXPECT_IS(indexer.searches().size(), 11);
  EXPECT_IS(std::ranges::count(codes, 910), 190);
}

CASE("newznab/replicas/write-no-file", "NN-SHARE-STATELESS", "sidecar:redis") {
  Hydra hydra(c);
  hydra.add("a").add({"Show", listing_time});
  hydra.download(hydra.search("show").items().at(0));
  EXPECT_IS(mocks::files_below(c.server().dir()).size(), 3);
}

CASE("newznab/redis/outage", "NN-REDIS-DOWN", "sidecar:redis") {
  Hydra hydra(c);
  auto& indexer = hydra.add("a", {{"apiHitLimit", 9}, {"nzbPullLimit", 9}});
  indexer.add({"Show", listing_time});
  const Entry item = hydra.search("show").items().at(0);
  c.sidecar("redis").stop();
  EXPECT_STATUS(hydra.client().get("/readyz"), 503);
  EXPECT_STATUS(hydra.client().get("/healthz"), 200);
  EXPECT_IS(hydra.search("other").error, 900);
  EXPECT_IS(hydra.download(item).error, 900);
  EXPECT_IS(hydra.ask({{"t", "caps"}}).select("/caps").size(), 1);
  EXPECT_IS(indexer.searches().size() + indexer.downloads().size(), 1);
  c.sidecar("redis").start();
  EXPECT_IS(hydra.search("show").titles(), {"Show"});
  EXPECT_STATUS(hydra.client().get("/readyz"), 200);
}

CASE("newznab/redis/frozen", "NN-REDIS-DOWN", "sidecar:redis") {
  Hydra hydra(c);
  hydra.add("a").add({"Show", listing_time});
  hydra.search("show").items();
  c.sidecar("redis").signal("STOP");
  EXPECT_STATUS(hydra.client().get("/readyz"), 503);
  c.sidecar("redis").signal("CONT");
  EXPECT_IS(hydra.search("sho").titles(), {"Show"});
}

CASE("newznab/redis/flush", "NN-REDIS-FLUSH NN-REDIS-RECORD", "sidecar:redis") {
  Hydra hydra(c);
  auto& indexer = hydra.add("a", Json::object(), {{"leaky"}});
  const auto listing = indexer.add({"Show", listing_time});
  const Entry item = hydra.search("show").items().at(0);
  const std::string record = "stateless_hydra:nzb:" + item.guid.substr(2);
  EXPECT_HAS(tell_redis(c, "GET " + record), "\"indexer\"");
  EXPECT_NEAR(std::stod(mocks::regex_find(tell_redis(c, "TTL " + record), ":(\\d+)").at(1)) / 86400, 14.5, 0.6);
  tell_redis(c, "FLUSHALL");
  EXPECT_IS(hydra.download(item).error, 300);
  EXPECT_IS(hydra.download(hydra.search("show").items().at(0)).body, indexer.file_of(listing));
}

CASE("newznab/redis/holds-no-key", "NN-REDIS-SECRET", "sidecar:redis") {
  Hydra hydra(c);
  auto& indexer = hydra.add("a", Json::object(), {{"leaky", "file-guid"}});
  indexer.add({"Show", listing_time});
  hydra.search("show").items();
  const std::string everything =
      tell_redis(c, R"(EVAL "local all = redis.call('KEYS', '*') return {all, redis.call('MGET', unpack(all))}" 0)");
  EXPECT_TRUE(mocks::contains(everything, "Show"));
  EXPECT_FALSE(mocks::contains(everything, indexer.key()));
}

}  // namespace
}  // namespace conform
