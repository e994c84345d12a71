#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "conformance/cases/newznab/hydra.hpp"
#include "conformance/property.hpp"

namespace conform {
namespace {

// Fills the indexers so that their dates interleave, and returns every title, newest first.
Strings interleave(Hydra& hydra, int indexers, int each) {
  for (int at = 0; at < indexers; ++at) {
    hydra.add(fmt::format("i{}", at)).fill(fmt::format("Show i{}", at), each, listing_time - at, indexers);
  }
  Strings titles(indexers * each);
  for (int at = 0; at < indexers * each; ++at) titles[at] = fmt::format("Show i{} {}", at % indexers, at / indexers);
  return titles;
}

CASE("newznab/merge/in-parallel", "NN-MERGE-PARALLEL NN-MERGE-ORDER", "own-server") {
  Hydra hydra(c);
  auto &a = hydra.add("a"), &b = hydra.add("b");
  a.fill("Show a", 2, listing_time - 1);
  b.fill("Show b", 2, listing_time);
  const mocks::Gate both_asked;
  const auto asked = std::make_shared<std::atomic<int>>(0);
  for (auto* indexer : {&a, &b}) {
    indexer->spoil_searches([=](mocks::Reply& reply) {
      reply.gate = both_asked;
      if (++*asked == 2) both_asked.open();
    });
  }
  EXPECT_IS(hydra.search("show").titles(), {"Show b 0", "Show a 0", "Show b 1", "Show a 1"});
}

CASE("newznab/merge/dedupe-is-optional", "NN-MERGE-DEDUPE", "own-server") {
  Hydra hydra(c);
  hydra.add("a").add({"SHOW one", listing_time - 1});
  hydra.add("b").add({"Show One", listing_time});
  EXPECT_IS(hydra.search("show").titles(), {"Show One", "SHOW one"});
  hydra.set_app({{"dedupe_by_title", true}});
  c.server().restart();
  EXPECT_IS(hydra.search("show").titles(), {"Show One"});
}

// After github.com/theotherp/nzbhydra/issues/128.
CASE("newznab/paging/two-indexers", "NN-PAGE-DEEP", "own-server") {
  Hydra hydra(c);
  const Strings all = interleave(hydra, 2, 150);
  EXPECT_IS(hydra.walk(100, {{"q", "show"}}), all);
}

CASE("newznab/paging/five-thousand", "NN-PAGE-DEEP NN-PAGE-TOTAL", "own-server") {
  Hydra hydra(c);
  const Strings all = interleave(hydra, 5, 1000);
  EXPECT_IS(hydra.search("", {{"limit", "7"}}).total, "5000");
  EXPECT_TRUE(hydra.walk(100) == all);
  EXPECT_LE(hydra.metric(R"(stateless_hydra_indexer_api_hits_total{indexer="i4"})"), 11);
}

CASE("newznab/paging/only-as-far-as-needed", "NN-PAGE-THRIFT NN-PAGE-SIZE", "own-server") {
  Hydra hydra(c);
  hydra.set_app({{"max_results_per_indexer", 40}});
  auto &fresh = hydra.add("fresh"), &stale = hydra.add("stale");
  fresh.fill("Show new", 200, listing_time);
  stale.fill("Show old", 200, listing_time - 86400);
  EXPECT_IS(hydra.search("show", {{"limit", "80"}}).items().size(), 80);
  EXPECT_IS(fresh.searches().size(), 2);
  EXPECT_IS(stale.searches().size(), 1);
  EXPECT_IS(stale.searches().at(0).param("limit"), "40");
}

CASE("newznab/paging/unreliable-totals", "NN-PAGE-QUIRKS", "own-server") {
  Hydra hydra(c);
  const std::map<std::string, int> reachable{
      {"no-total", 130}, {"stuck-total", 130}, {"huge-total", 130}, {"no-paging", 100}, {"no-caps", 130}};
  for (const auto& [quirk, count] : reachable) {
    const mocks::IndexerTraits traits{.quirks = {quirk}, .largest_page = quirk == "no-caps" ? 30U : 100U};
    hydra.add(quirk, Json::object(), traits).fill("Show " + quirk, 130, listing_time);
  }
  for (const auto& [quirk, count] : reachable) EXPECT_IS(hydra.walk(100, {{"q", quirk}}).size(), count) << quirk;
}

CASE("newznab/paging/a-shifted-result-comes-once", "NN-PAGE-SHIFT", "own-server") {
  Hydra hydra(c);
  auto& indexer = hydra.add("a");
  indexer.fill("Show", 150, listing_time);
  const Strings first = hydra.search("show").titles();
  // A new result at the top pushes the last one of the first page onto the second.
  indexer.spoil_searches([](mocks::Reply& reply) {
    const auto item = reply.body.find("<item>");
    const std::string id = mocks::hex(mocks::sha1("Show 99 99")).substr(0, 32);
    reply.body.insert(item, "<item><title>Show 99</title><guid>" + id + "</guid></item>");
  });
  const Strings all = hydra.walk(100, {{"q", "show"}});
  EXPECT_IS(all.size(), 150);
  EXPECT_IS(std::ranges::count(all, first.back()), 1);
}

CASE("newznab/paging/filters-come-before-the-slice", "NN-FILTERS", "own-server") {
  Hydra hydra(c);
  auto& indexer = hydra.add("a");
  for (int day = 0; day < 250; ++day) {
    indexer.add({std::to_string(day), mocks::unix_now() - day * 86400 - 3600, day + 1});
  }
  EXPECT_IS(hydra.search("", {{"minsize", "201"}, {"limit", "2"}}).titles(), {"200", "201"});
  EXPECT_IS(hydra.search("", {{"maxsize", "2"}}).titles(), {"0", "1"});
  EXPECT_IS(hydra.search("", {{"minage", "120"}, {"maxage", "123"}, {"offset", "1"}}).titles(), {"121", "122"});
}

CASE("newznab/property/merging-and-paging", "NN-MERGE-ORDER NN-MERGE-DEDUPE NN-PAGE-DEEP NN-FILTERS", "own-server") {
  Hydra hydra(c);
  hydra.set_app({{"dedupe_by_title", true}, {"max_results_per_indexer", 4}});
  const std::vector indexers{&hydra.add("a"), &hydra.add("b"), &hydra.add("c")};
  int trial = 0;
  check_property(c, 25, [&]() -> std::string {
    const std::string word = fmt::format("trial{}x", ++trial);
    const int least_size = *rc::gen::inRange(0, 5), limit = *rc::gen::inRange(2, 12);
    // Newest first, one second apart: which indexer has it, its title, and its size.
    const auto drawn = *rc::gen::container<std::vector<std::tuple<int, int, int>>>(
        rc::gen::resize(100, rc::gen::tuple(rc::gen::inRange(0, 3), rc::gen::inRange(0, 40), rc::gen::inRange(1, 9))));
    Strings expected;
    std::int64_t date = listing_time;
    for (const auto& [indexer, number, size] : drawn) {
      const std::string title = fmt::format("{} {}", word, number);
      indexers[indexer]->add({title, --date, size});
      if (size >= least_size && std::ranges::count(expected, title) == 0) expected.push_back(title);
    }
    const Strings got = hydra.walk(limit, {{"q", word}, {"minsize", std::to_string(least_size)}});
    if (got == expected) return "";
    return fmt::format("limit {}, minsize {}\nexpected: {}\nactual:   {}", limit, least_size, Json(expected).dump(),
                       Json(got).dump());
  });
}

CASE("newznab/property/cache-key", "NN-CACHE-KEY", "own-server") {
  Hydra hydra(c);
  auto& indexer = hydra.add("a");
  hydra.search("first").items();
  int trial = 0;
  check_property(c, 30, [&]() -> std::string {
    const auto value = rc::gen::element<std::string>("a", "b", "a b", "a&group=b", "a\x1fgroup=b", "a=b");
    Fields search{{"t", "search"}, {"q", std::to_string(++trial)}, {"genre", *value}, {"group", *value}};
    const auto before = indexer.searches().size();
    hydra.ask(search).items();
    Fields respelled = search, different = search;
    std::ranges::rotate(respelled, respelled.begin() + *rc::gen::inRange(0, 4));
    for (auto& [name, text] : respelled) text = name == "t" || *rc::gen::arbitrary<bool>() ? text : " " + text + " ";
    respelled.emplace_back("apikey", "another-" + hydra.key());
    hydra.ask(respelled).items();
    if (indexer.searches().size() != before + 1) return "not served from the cache: " + mocks::encode_form(respelled);
    different[2].second += *rc::gen::element<std::string>("&group=", "\x1fgroup=", "x") + different[3].second;
    different.pop_back();
    hydra.ask(different).items();
    return indexer.searches().size() == before + 2 ? "" : "served from the cache: " + mocks::encode_form(different);
  });
}

}  // namespace
}  // namespace conform
