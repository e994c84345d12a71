#include "gateway/gateway.hpp"

#include <gtest/gtest.h>

#include "feed/date.hpp"
#include "store/database.hpp"
#include "store/redis.hpp"
#include "support/files.hpp"

// What depends on hours and days. The conformance suite checks the rest from outside, on both stores.
namespace weir::gateway {
namespace {

Time at_time(const char* text) { return feed::parse_date(text).value(); }

class GatewayOverDays : public testing::Test, Clock, net::Fetcher {
 protected:
  Instant instant() const override { return time; }

  Result<net::Response> fetch(const net::Request& request) override {
    if (request.url.find("t=caps") != std::string::npos) return net::Response{.status = 404};
    ++requests;
    if (request.url.find("t=getnzb") != std::string::npos) {
      return net::Response{200, {}, test::contents_of(test::source_dir / "fixtures/indexers/one-file.nzb")};
    }
    return net::Response{status, {}, "<rss><channel><item><guid>7</guid></item></channel></rss>"};
  }

  // A new Gateway each time, as after a restart.
  Gateway restarted() { return {{.indexers = {indexer}}, {*this, *state, *this, metrics, tasks}}; }
  Outcome<Results> search(const char* words = "a") { return restarted().search({}, {"search", {{"q", words}}}); }

  Time time = at_time("2026-03-04 10:00");
  int status = 200, requests = 0;
  config::IndexerSettings indexer{.name = "one", .url = "http://one.example/api", .key = "key-of-one"};
  test::TempDir folder;
  std::unique_ptr<store::Database> database = store::Database::open(folder.path() / "state").value();
  std::unique_ptr<store::SharedState> state = store::sqlite_state(*database, *this, 3000);
  Metrics metrics;
  Tasks tasks;
};

TEST_F(GatewayOverDays, ATokenLastsFourteenDaysFromTheLastSearch) {
  const std::string id = search()->offers.at(0).id;
  for (const auto gap : {23h, 48h}) {  // one that does not renew it, and one that does
    time += gap;
    EXPECT_EQ(search()->offers.at(0).id, id);
    time += 14 * 24h;
    EXPECT_TRUE(restarted().download(id));
  }
  time += 26h;
  EXPECT_EQ(restarted().download(id).error().code, no_such_item);
}

TEST_F(GatewayOverDays, ADailyBudgetComesBackAtTheResetTime) {
  indexer.hit_limit = 1;
  indexer.reset_time = 11h + 30min;
  indexer.reset_zone = "Europe/Berlin";
  ASSERT_TRUE(search("a"));
  time = at_time("2026-03-04 10:29:59");
  EXPECT_EQ(search("b").error().until, time + 1s);
  time += 1s;
  EXPECT_TRUE(search("b"));
}

TEST_F(GatewayOverDays, ARollingBudgetComesBackUnitByUnit) {
  indexer.hit_limit = 2;
  indexer.rolling_window = true;
  ASSERT_TRUE(search("a"));
  time += 5h;
  ASSERT_TRUE(search("b"));
  time = search("c").error().until.value();
  EXPECT_EQ(time, at_time("2026-03-05 10:01"));
  EXPECT_TRUE(search("c"));
  EXPECT_EQ(search("d").error().until, time + 5h);
}

TEST_F(GatewayOverDays, OneAddressAndKeyAreOneBudgetUnderAnyName) {
  indexer.hit_limit = 1;
  ASSERT_TRUE(search("a"));
  indexer.name = "renamed";
  indexer.url = "http://ONE.example:80/api?t=search";
  EXPECT_FALSE(search("b"));
  indexer.url = "http://one.example/2/api";
  EXPECT_TRUE(search("b"));
}

TEST_F(GatewayOverDays, SubscriptionsAndDefinedIndexersDrawOnTheSameBudget) {
  indexer.hit_limit = 2;
  Gateway gateway = restarted();
  gateway.define_indexers({{.name = "made:here", .url = indexer.url, .key = indexer.key}});
  EXPECT_EQ(gateway.list({"http://one.example/rss", indexer.key}, {{"t", "search"}})->feed.items.size(), 1);
  EXPECT_TRUE(gateway.download(gateway.search({.names = {"made_here"}}, {"search"})->offers.at(0).id));
  EXPECT_EQ(search().error().reason, Reason::budget);
  EXPECT_TRUE(gateway.list({indexer.url, "another-key"}, {{"t", "search"}}));
  gateway.define_indexers({});
  EXPECT_FALSE(gateway.has_indexer("made_here"));
}

TEST_F(GatewayOverDays, PausesGrowWithEachFailureAndASuccessEndsThat) {
  const auto fail_and_wait = [&](Seconds pause) {
    status = 500;
    const int before = requests;
    std::ignore = search();
    time += pause - 1s;
    std::ignore = search();
    EXPECT_EQ(requests, before + 1) << pause.count();
    time += 1s;
  };
  for (const Seconds pause : {2s, 10s, 60s, 300s, 900s, 1800s, 1800s}) fail_and_wait(pause);
  status = 200;
  EXPECT_TRUE(search("b"));
  fail_and_wait(2s);
  fail_and_wait(10s);
}

TEST_F(GatewayOverDays, TheCacheDropsItsOldestValuesToStayInBounds) {
  const auto shelf = store::SharedState::Shelf::cached;
  const Strings keys{"1", "2", "3", "4"};
  for (const auto& key : keys) ASSERT_TRUE(state->put(shelf, {{key, std::string(999, 'x')}}, 1h));
  const auto kept = state->get(shelf, keys).value();
  EXPECT_TRUE(!kept[0] && kept[1] && kept[2] && kept[3]);
}

TEST(ReturnTime, FollowsDaylightSaving) {
  const config::IndexerSettings berlin{.reset_time = 2h + 30min, .reset_zone = "Europe/Berlin"};
  EXPECT_EQ(return_time(berlin, at_time("2026-03-28 12:00")), at_time("2026-03-29 01:30"));  // skipped
  EXPECT_EQ(return_time(berlin, at_time("2026-03-29 01:30")), at_time("2026-03-30 00:30"));
  EXPECT_EQ(return_time(berlin, at_time("2026-10-24 12:00")), at_time("2026-10-25 00:30"));  // repeated
  EXPECT_EQ(return_time(berlin, at_time("2026-10-25 01:00")), at_time("2026-10-26 01:30"));
}

TEST(RedisUrl, HasAUserAPasswordAndADatabase) {
  const auto full = store::parse_redis_url("redis://me:p%40ss@cache:6380/3").value();
  EXPECT_EQ(std::tie(full.user, full.password, full.host, full.port, full.database),
            std::tuple("me", "p@ss", "cache", 6380, 3));
  const auto least = store::parse_redis_url("redis://:secret@[::1]").value();
  EXPECT_EQ(std::tie(least.user, least.host, least.port, least.database), std::tuple("", "::1", 6379, 0));
  for (const char* url : {"cache:6379", "rediss://cache", "redis://cache/one"}) {
    EXPECT_FALSE(store::parse_redis_url(url));
  }
}

}  // namespace
}  // namespace weir::gateway
