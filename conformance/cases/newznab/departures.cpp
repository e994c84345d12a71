#include "conformance/cases/newznab/hydra.hpp"

// Where the documented behaviour harms clients: a check reports it, and the safety profile demands better.
namespace conform {
namespace {

CASE("newznab/documented/download-limit-is-http-200", "NN-DOC-LIMIT", "own-server") {
  Hydra hydra(c);
  hydra.add("a", {{"nzbPullLimit", 1}, {"resetTime", time_of_day(12h)}}).add({"Show", listing_time});
  const Entry item = hydra.search("show").items().at(0);
  hydra.download(item);
  c.answer(hydra.download(item).status == 200);
}

// After github.com/Prowlarr/Prowlarr/pull/1168.
CASE("safety/gateway/limits-that-clients-understand", "SAFE-GATEWAY-LIMITS", "own-server gateway-extensions") {
  Hydra hydra(c);
  auto& indexer = hydra.add("a", {{"apiHitLimit", 2}, {"nzbPullLimit", 1}, {"resetTime", time_of_day(12h)}});
  indexer.add({"Show", listing_time});
  EXPECT_STATUS(hydra.download(hydra.search("show").items().at(0)), 200);
  const Answer download = hydra.download(hydra.search("sho").items().at(0)), search = hydra.search("how");
  EXPECT_IS(Json({search.status, search.error, search.description}), {200, 910, "Request limit reached"});
  EXPECT_IS(Json({download.status, download.error}), {429, 930});
  for (const Answer* answer : {&download, &search}) {
    EXPECT_NEAR(std::stoi("0" + answer->header("Retry-After")), 12 * 3600, 300);
  }
  EXPECT_IS(Json({indexer.searches().size(), indexer.downloads().size()}), {2, 1});
}

// The functions that an indexer with caps and one without are sent for a TV search, when searchTypes is left out.
Strings functions_by_default(Case& c) {
  Hydra hydra(c);
  auto &with_caps = hydra.add("a"), &without = hydra.add("b", Json::object(), {{"no-caps"}});
  hydra.search("show", {{"t", "tvsearch"}}).items();
  return {with_caps.searches().at(0).param("t"), without.searches().at(0).param("t")};
}

CASE("newznab/documented/search-types-default-to-search", "NN-DOC-TYPES", "own-server") {
  c.answer(functions_by_default(c).front() == "search");
}

CASE("safety/gateway/search-types-are-learnt", "SAFE-GATEWAY-TYPES", "own-server gateway-extensions") {
  EXPECT_IS(functions_by_default(c), {"tvsearch", "search"});
}

bool downloads_despite(Case& c, const std::string& quirk) {
  Hydra hydra(c);
  auto& indexer = hydra.add("a", {{"nzbPullLimit", 1}}, {{quirk}});
  const auto listing = indexer.add({"Show", listing_time});
  return hydra.download(hydra.search("show").items().at(0)).body == indexer.file_of(listing);
}

CASE("newznab/documented/a-page-guid-fails", "NN-DOC-GUID", "own-server") {
  c.answer(!downloads_despite(c, "page-guid"));
}

CASE("safety/gateway/the-enclosure-stands-in-for-a-page", "SAFE-GATEWAY-ENCLOSURE", "own-server gateway-extensions") {
  EXPECT_TRUE(downloads_despite(c, "page-guid"));
}

CASE("safety/gateway/the-enclosure-stands-in-for-getnzb", "SAFE-GATEWAY-ENCLOSURE", "own-server gateway-extensions") {
  EXPECT_TRUE(downloads_despite(c, "only-get"));
}

CASE("safety/gateway/client-keys-open-nothing-else", "SAFE-GATEWAY-SCOPE", "own-server gateway-extensions") {
  Hydra hydra(c);
  hydra.add("a");
  hydra.search("show").items();
  for (const char* path : {"/api/rss/feeds", "/api/v1/outbox", "/api/v2/rss/items"}) {
    EXPECT_STATUS(hydra.client().with_header("X-Api-Key", hydra.key()).get(path, {{"apikey", hydra.key()}}), 401, 403,
                  404);
  }
}

}  // namespace
}  // namespace conform
