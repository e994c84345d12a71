#include <algorithm>

#include "conformance/cases/newznab/hydra.hpp"

namespace conform {
namespace {

CASE("newznab/cache/lifetimes", "NN-CACHE-TTL NN-CACHE-HIT", "own-server") {
  Hydra hydra(c);
  hydra.set_app({{"cache_ttl_seconds", 0}});
  auto &never = hydra.add("never"), &brief = hydra.add("brief", {{"cacheTtlSeconds", 1}});
  auto &negative = hydra.add("negative", {{"cacheTtlSeconds", -1}}),
       &kept = hydra.add("kept", {{"cacheTtlSeconds", 900}});
  kept.add({"Show", listing_time});
  int searches = 0;
  c.until("a second request to the indexer with a short lifetime", [&] {
    ++searches;
    return hydra.search("show").items().size() == 1 && brief.searches().size() > 1;
  });
  EXPECT_IS(never.searches().size(), searches);
  EXPECT_IS(negative.searches().size(), searches);
  EXPECT_IS(kept.searches().size(), 1);
}

CASE("newznab/cache/equal-searches-share-a-request", "NN-CACHE-FLIGHT", "own-server") {
  Hydra hydra(c);
  const std::vector indexers{&hydra.add("a"), &hydra.add("b")};
  for (auto* indexer : indexers) {
    indexer->add({"Show", listing_time});
    indexer->spoil_searches(slow_answers());
  }
  hydra.client();
  burst(200, [&](int) {
    Answer answer = hydra.search("show");
    EXPECT_IS(answer.items().size(), 2);
    return answer;
  });
  for (auto* indexer : indexers) EXPECT_IS(indexer->searches().size(), 1);
}

CASE("newznab/cache/failures-are-not-results", "NN-CACHE-ERRORS NN-FAIL-ALL", "own-server") {
  Hydra hydra(c);
  const std::map<std::string, mocks::Fault> faults{
      {"page", [](mocks::Reply& reply) { reply = mocks::typed("text/html", "<html><body>Sign in</body></html>"); }},
      {"cut", [](mocks::Reply& reply) { reply.body.resize(reply.body.size() - 20); }},
      {"status", mocks::parse_fault("status=500")},
      {"error", mocks::newznab_error(900, "Broken")}};
  std::vector<mocks::Indexer*> indexers;
  for (const auto& [name, fault] : faults) {
    indexers.push_back(&hydra.add(name));
    indexers.back()->add({"Show " + name, listing_time});
    indexers.back()->spoil_searches(fault);
  }
  EXPECT_IS(hydra.search("show").error, 900);
  for (auto* indexer : indexers) indexer->spoil_searches({});
  c.until_is("the results once all is well", [&] { return hydra.search("show").select("//item").size(); }, 4);
}

CASE("newznab/failure/the-rest-still-answer", "NN-FAIL-SOME NN-FAIL-DEADLINE", "own-server") {
  Hydra hydra(c);
  hydra.add("well").add({"Show", listing_time});
  hydra.add("hung", {{"timeoutSeconds", 1}}).spoil_searches(mocks::parse_fault("hang"));
  hydra.add("trickling", {{"timeoutSeconds", 1}}).spoil_searches(mocks::parse_fault("trickle=400"));
  hydra.add("broken").spoil_searches(mocks::parse_fault("status=500"));
  hydra.add("down").stop();
  EXPECT_IS(hydra.search("show").titles(), {"Show"});
}

CASE("newznab/failure/an-outage-is-not-an-empty-result", "NN-FAIL-ALL", "own-server") {
  Hydra hydra(c);
  hydra.add("down").stop();
  EXPECT_IS(hydra.ask({{"t", "tvsearch"}, {"tvdbid", "77"}}).error, 900);
}

CASE("newznab/failure/an-endless-answer-is-cut-off", "NN-FAIL-SIZE", "own-server") {
  Hydra hydra(c);
  hydra.add("a").spoil_searches(mocks::parse_fault("oversize=70000000"));
  EXPECT_IS(hydra.search("show").error, 900);
}

CASE("newznab/failure/back-off", "NN-FAIL-BACKOFF", "own-server") {
  Hydra hydra(c);
  hydra.add("well").add({"Show", listing_time});
  auto& hung = hydra.add("hung", {{"timeoutSeconds", 3}});
  hung.spoil_searches(mocks::parse_fault("hang"));
  for (const char* words : {"show", "sho", "how"}) EXPECT_IS(hydra.search(words).titles(), {"Show"});
  EXPECT_IS(hung.searches().size(), 1);
}

CASE("newznab/failure/a-refused-query-is-no-outage", "NN-FAIL-REFUSED", "own-server") {
  Hydra hydra(c);
  auto& indexer = hydra.add("a");
  indexer.add({"Show", listing_time});
  indexer.spoil_searches(mocks::newznab_error(201, "The query is too short"));
  EXPECT_NE(hydra.search("s").error, 0);
  indexer.spoil_searches({});
  EXPECT_IS(hydra.search("show").titles(), {"Show"});
}

CASE("newznab/failure/limits-of-the-indexer-pause-it", "NN-FAIL-PAUSE", "own-server") {
  Hydra hydra(c);
  const std::vector indexers{
      &hydra.add("status"), &hydra.add("code"), &hydra.add("text"),
      &hydra.add("count", Json::object(), {.channel_extra = R"(<newznab:apilimits apiCurrent="5" apimax="5"/>)"})};
  indexers[0]->spoil_searches(mocks::parse_fault("status=429,retry-after=600"));
  indexers[1]->spoil_searches(mocks::newznab_error(500, "Request limit reached"));
  indexers[2]->spoil_searches(mocks::newznab_error(100, "Hits Limit Reached"));
  hydra.search("one").items();
  const Answer paused = hydra.search("two");
  EXPECT_IS(paused.error, 910);
  EXPECT_NEAR(std::stoi("0" + paused.header("Retry-After")), 550, 52);
  for (auto* indexer : indexers) EXPECT_IS(indexer->searches().size(), 1);
}

CASE("newznab/failure/a-pause-ends", "NN-FAIL-PAUSE", "own-server") {
  Hydra hydra(c);
  auto& indexer = hydra.add("a");
  indexer.add({"Show", listing_time});
  indexer.spoil_searches(mocks::parse_fault("status=429,retry-after=2"));
  EXPECT_NE(hydra.search("show").error, 0);
  indexer.spoil_searches({});
  c.until("a result", [&] { return !hydra.search("show").select("//item").empty(); });
  EXPECT_GE(indexer.searches().at(1).at - indexer.searches().at(0).at, 2s);
}

CASE("newznab/failure/who-was-left-out", "NN-FAIL-REPORT", "own-server gateway-extensions") {
  Hydra hydra(c);
  hydra.add("well");
  hydra.add("busy").spoil_searches(mocks::parse_fault("status=429"));
  for (int time = 0; time < 2; ++time) {
    const Answer answer = hydra.search("show");
    EXPECT_IS(answer.header("X-Weir-Left-Out"), "busy=limited");
    EXPECT_IS(answer.select("//*[local-name()='leftOut']/@indexer"), {"busy"});
  }
  EXPECT_HAS(hydra.search("show", {{"o", "json"}}).json()["results"]["channel"]["leftOut"].at(0),
             {{"indexer", "busy"}});
  EXPECT_IS(hydra.metric(R"(weir_indexer_left_out_total{indexer="busy",reason="limited"})"), 3.0);
}

CASE("newznab/budget/hits", "NN-BUDGET-HITS NN-BUDGET-FREE", "own-server") {
  Hydra hydra(c);
  auto& small = hydra.add("small", {{"apiHitLimit", 1}, {"resetTime", time_of_day(12h)}});
  auto& large = hydra.add("large", {{"apiHitLimit", 2}, {"resetTime", time_of_day(12h)}});
  small.add({"Show small", listing_time});
  large.add({"Show large", listing_time - 1});
  hydra.ask({{"t", "caps"}});
  EXPECT_IS(hydra.search("show").titles(), {"Show small", "Show large"});
  EXPECT_IS(hydra.search("sho").titles(), {"Show large"});
  EXPECT_IS(hydra.search("how").error, 910);
  EXPECT_IS(hydra.search("show").titles(), {"Show small", "Show large"});
  EXPECT_IS(small.searches().size() + large.searches().size(), 3);
}

CASE("newznab/budget/a-burst-of-searches", "NN-BUDGET-ATOMIC", "own-server") {
  Hydra hydra(c);
  auto& indexer = hydra.add("a", {{"apiHitLimit", 10}, {"resetTime", time_of_day(12h)}});
  indexer.spoil_searches(slow_answers());
  hydra.client();
  const auto codes = burst(200, [&](int at) { return hydra.search(std::to_string(at)); });
  EXPECT_IS(indexer.searches().size(), 10);
  EXPECT_IS(std::ranges::count(codes, 910), 190);
}

CASE("newznab/budget/a-burst-of-downloads", "NN-BUDGET-ATOMIC NN-BUDGET-PULLS", "own-server") {
  Hydra hydra(c);
  auto& indexer = hydra.add("a", {{"nzbPullLimit", 10}, {"apiHitLimit", 2}, {"resetTime", time_of_day(12h)}});
  indexer.add({"Show", listing_time});
  const Entry item = hydra.search("show").items().at(0);
  EXPECT_IS(std::ranges::count(burst(50, [&](int) { return hydra.download(item); }), 930), 40);
  EXPECT_IS(indexer.downloads().size(), 10);
  EXPECT_IS(hydra.search("sho").titles(), {"Show"});
}

CASE("newznab/budget/survives-a-kill", "NN-BUDGET-KEPT NN-CACHE-HIT NN-GET-KEPT", "own-server") {
  Hydra hydra(c);
  auto& indexer = hydra.add("a", {{"apiHitLimit", 1}, {"resetTime", time_of_day(12h)}});
  const auto listing = indexer.add({"Show", listing_time});
  const Entry item = hydra.search("show").items().at(0);
  c.server().kill();
  c.server().start();
  EXPECT_IS(hydra.download(item).body, indexer.file_of(listing));
  EXPECT_IS(hydra.search("other").error, 910);
  EXPECT_IS(hydra.search("show").titles(), {"Show"});
}

// Starts the server `ahead` of now, and searches for something new.
int error_later(Case& c, const Hydra& hydra, std::chrono::seconds ahead) {
  c.server().set_clock(ahead);
  c.server().restart();
  return hydra.search(std::to_string(ahead.count())).error;
}

CASE("newznab/budget/reset-time-and-zone", "NN-BUDGET-RESET", "clock") {
  Hydra hydra(c);
  // Two hours from now, on a clock that is 5:45 ahead of UTC.
  hydra.add("a",
            {{"apiHitLimit", 1}, {"resetTime", time_of_day(2h + 5h + 45min)}, {"resetTimezone", "Asia/Kathmandu"}});
  hydra.search("first").items();
  EXPECT_IS(error_later(c, hydra, 110min), 910);
  EXPECT_IS(error_later(c, hydra, 121min), 0);
  EXPECT_IS(error_later(c, hydra, 122min), 910);
}

CASE("newznab/budget/rolling-window", "NN-BUDGET-ROLLING", "clock gateway-extensions") {
  Hydra hydra(c);
  hydra.add("a", {{"apiHitLimit", 2}, {"limitWindow", "rolling"}});
  hydra.search("first").items();
  EXPECT_IS(error_later(c, hydra, 10h), 0);
  EXPECT_IS(error_later(c, hydra, 23h + 50min), 910);
  EXPECT_IS(error_later(c, hydra, 24h + 2min), 0);
  EXPECT_IS(error_later(c, hydra, 25h), 910);
}

// After github.com/Sonarr/Sonarr/issues/3716.
CASE("newznab/budget/another-copy-is-offered", "NN-BUDGET-COPY", "own-server") {
  Hydra hydra(c);
  hydra.set_app({{"dedupe_by_title", true}});
  auto &a = hydra.add("a", {{"nzbPullLimit", 1}, {"resetTime", time_of_day(12h)}}), &b = hydra.add("b");
  a.add({"Show", listing_time});
  const auto copy = b.add({"Show", listing_time - 60});
  hydra.download(hydra.search("show").items().at(0));
  EXPECT_IS(hydra.download(hydra.search("show").items().at(0)).body, b.file_of(copy));
  EXPECT_IS(a.downloads().size(), 1);
}

}  // namespace
}  // namespace conform
