#include "conformance/cases/newznab/hydra.hpp"

namespace conform {
namespace {

const Json every_function = {{"searchTypes", {"search", "tvsearch", "movie", "music", "book"}}};

CASE("newznab/api/error-codes", "NN-ERROR-CODES NN-ERROR-KEY", "own-server") {
  Hydra hydra(c);
  auto& indexer = hydra.add("a");
  const std::vector<std::pair<Fields, int>> requests{{{}, 200},
                                                     {{{"t", "caps"}, {"apikey", indexer.key()}}, 100},
                                                     {{{"t", "getnzb"}}, 200},
                                                     {{{"t", "details"}}, 200},
                                                     {{{"t", "search"}, {"q", "x"}, {"offset", "-1"}}, 201},
                                                     {{{"t", "search"}, {"q", "x"}, {"limit", "many"}}, 201},
                                                     {{{"t", "getnzb"}, {"id", "nocolon"}}, 300},
                                                     {{{"t", "details"}, {"id", "other:1"}}, 300}};
  for (const auto& [parameters, code] : requests) {
    const Answer answer = hydra.ask(parameters);
    EXPECT_IS(answer.error, code) << answer.request;
    EXPECT_STATUS(answer, 200);
  }
  EXPECT_IS(Answer(hydra.client().get("/api?t=search&q=x")).error, 100);
  EXPECT_IS(indexer.searches().size(), 0);
}

CASE("newznab/api/a-cached-answer-still-needs-a-key", "NN-ERROR-KEY NN-GET-LINK", "own-server") {
  Hydra hydra(c);
  hydra.add("a").add({"Show", listing_time});
  EXPECT_HAS(hydra.search("show").items().at(0).url, "apikey=" + hydra.key());
  EXPECT_IS(hydra.search("show", {{"apikey", "wrong"}}).error, 100);
  EXPECT_HAS(hydra.search("show", {{"apikey", "another-" + hydra.key()}}).items().at(0).url, "apikey=another-");
}

CASE("newznab/api/parameter-spelling", "NN-PARAMETERS", "own-server") {
  Hydra hydra(c);
  hydra.add("a").fill("Show", 3, listing_time);
  EXPECT_IS(hydra.ask({{"T", "search"}, {"Q", "show"}, {"LIMIT", "2"}}).titles(), {"Show 0", "Show 1"});
  EXPECT_IS(hydra.search("show", {{"cat", "5000,tv"}}).error, 201);
  EXPECT_IS(hydra.search("show", {{"limit", "99999999"}}).items().size(), 3);
}

CASE("newznab/api/paths", "NN-PATH-TWICE", "own-server") {
  Hydra hydra(c);
  hydra.add("a").add({"Show", listing_time});
  EXPECT_IS(hydra.search("show", {}, "/api/api").titles(), {"Show"});
}

CASE("newznab/api/one-indexer", "NN-PATH-ONE", "own-server") {
  Hydra hydra(c);
  auto& a = hydra.add("a");
  hydra.add("b").add({"Show b", listing_time});
  for (const char* path : {"/api/b", "/api/b/api"}) EXPECT_IS(hydra.search("show", {}, path).titles(), {"Show b"});
  EXPECT_IS(hydra.search("show", {{"indexer", "b"}}).titles(), {"Show b"});
  EXPECT_IS(hydra.search("show", {{"indexers", "b,c"}}).error, 203);
  EXPECT_IS(a.count(), 0);
}

CASE("newznab/search/every-function", "NN-SEARCH-FUNCTIONS NN-SEARCH-KEY", "own-server") {
  Hydra hydra(c);
  auto& indexer = hydra.add("a", every_function);
  indexer.add({.title = "Show é & co", .date = listing_time, .attributes = {{"season", "2"}, {"imdbid", "0111161"}}});
  const std::vector<Fields> searches{{{"t", "search"}, {"q", "é & co"}},
                                     {{"t", "tvsearch"}, {"q", "show"}, {"season", "2"}, {"ep", "5"}},
                                     {{"t", "movie"}, {"imdbid", "0111161"}},
                                     {{"t", "music"}, {"artist", "x&t=get"}, {"album", "y"}},
                                     {{"t", "book"}, {"title", "x"}, {"author", "y"}}};
  for (const Fields& search : searches) {
    EXPECT_IS(hydra.ask(search).titles(), {"Show é & co"});
    const mocks::Request sent = indexer.searches().back();
    for (const auto& [name, value] : search) EXPECT_IS(sent.param(name), value);
    EXPECT_LACKS(sent.target, hydra.key());
  }
}

CASE("newznab/search/json", "NN-JSON", "own-server") {
  Hydra hydra(c);
  hydra.add("a").add({"Show \"1\"", listing_time, 4321});
  const Entry entry = hydra.search("show").items().at(0);
  const Json channel = hydra.search("show", {{"o", "json"}}).json()["results"]["channel"];
  EXPECT_HAS(channel, {{"offset", 0}, {"total", 1}});
  EXPECT_HAS(channel["items"].at(0), {{"title", entry.title}, {"size", 4321}, {"pubDate", entry.date}});
  EXPECT_HAS(channel["items"].at(0)["attributes"]["category"], "5040");
  const Json caps = hydra.ask({{"t", "caps"}, {"o", "json"}}).json()["caps"];
  EXPECT_IS(caps["searching"]["search"]["available"], "yes");
  EXPECT_HAS(caps["categories"].find("id", "5000")["subcat"].pluck("id"), "5040");
}

CASE("newznab/search/who-is-asked", "NN-SEARCH-ENABLED NN-SEARCH-TYPES", "own-server") {
  Hydra hydra(c);
  auto& off = hydra.add("off", {{"enabled", false}});
  auto& films = hydra.add("films", {{"searchTypes", {"movie"}}});
  EXPECT_IS(hydra.search("show").error, 203);
  EXPECT_IS(hydra.search("show", {{"t", "movie"}}).titles(), Json::list());
  EXPECT_IS(films.searches().size(), 1);
  EXPECT_IS(off.count(), 0);
}

CASE("newznab/search/plain-search-stands-in", "NN-SEARCH-DOWNGRADE", "own-server") {
  Hydra hydra(c);
  hydra.add("a", {{"searchTypes", {"search"}}}).add({"Artist Album", listing_time});
  auto& picky = hydra.add("b", every_function, {{"movie-refuses-q"}, {{"search", "q"}, {"movie-search", "imdbid"}}});
  picky.add({"Film", listing_time});
  EXPECT_IS(hydra.ask({{"t", "music"}, {"artist", "artist"}, {"album", "album"}, {"indexer", "a"}}).titles(),
            {"Artist Album"});
  EXPECT_IS(hydra.search("film", {{"t", "movie"}}).titles(), {"Film"});
}

CASE("newznab/search/configured-categories", "NN-SEARCH-CATEGORIES", "own-server") {
  Hydra hydra(c);
  auto& indexer = hydra.add("a", {{"categories", {5030, 5040}}});
  indexer.add({"Show", listing_time});
  indexer.add({"Show, the film", listing_time, 1000, 2040});
  EXPECT_IS(hydra.search("show").titles(), {"Show"});
  EXPECT_IS(hydra.search("show", {{"cat", "2000,5000"}}).titles(), {"Show"});
  EXPECT_IS(hydra.search("show", {{"cat", "2000"}}).titles(), Json::list());
}

// After github.com/theotherp/nzbhydra2/issues/961.
CASE("newznab/search/unsupported-id", "NN-SEARCH-IDS", "own-server") {
  Hydra hydra(c);
  hydra.add("a", every_function).add({.title = "Film", .date = listing_time, .attributes = {{"tmdbid", "990001"}}});
  auto& b = hydra.add("b", every_function, {.searches = {{"search", "q"}, {"movie-search", "q,imdbid"}}});
  b.add({"Film b", listing_time - 1});
  EXPECT_IS(hydra.ask({{"t", "movie"}, {"tmdbid", "990001"}}).titles(), {"Film"});
  EXPECT_IS(b.searches().size(), 0);
  EXPECT_LE(hydra.metric(R"(stateless_hydra_indexer_errors_total{indexer="b"})"), 0);
  EXPECT_IS(hydra.search("film", {{"t", "movie"}, {"tmdbid", "990001"}}).titles(), {"Film", "Film b"});
  EXPECT_LACKS(b.searches().at(0).target, "tmdbid");
}

CASE("newznab/search/id-quirks", "NN-SEARCH-ID-QUIRKS", "own-server") {
  Hydra hydra(c);
  auto& a = hydra.add("a", every_function);
  a.add({.title = "Special", .date = listing_time, .attributes = {{"tvdbid", "7"}, {"season", "00"}}});
  a.add({.title = "Regular", .date = listing_time, .attributes = {{"tvdbid", "7"}, {"imdbid", "0012"}}});
  hydra.add("b", every_function, {{"ignores-ids"}}).add({"Noise", listing_time});
  EXPECT_IS(hydra.ask({{"t", "tvsearch"}, {"tvdbid", "7"}, {"season", "0"}}).titles(), {"Special"});
  EXPECT_IS(hydra.ask({{"t", "movie"}, {"imdbid", "tt0012"}}).titles(), {"Regular"});
}

CASE("newznab/caps/follow-the-indexers", "NN-CAPS-IDS NN-CAPS-MUSIC", "own-server") {
  Hydra hydra(c);
  hydra.add("a", {{"searchTypes", {"search", "tvsearch"}}}, {.searches = {{"tv-search", "q,season,ep,tvdbid"}}});
  hydra.add("b", {{"searchTypes", {"tvsearch", "music"}}},
            {.searches = {{"tv-search", "q,tvmazeid"}, {"audio-search", "q,artist"}}});
  const Answer caps = hydra.ask({{"t", "caps"}});
  EXPECT_IS(Json(mocks::split(caps.select("//tv-search/@supportedParams").at(0), ',')).sorted(),
            {"ep", "q", "season", "tvdbid", "tvmazeid"});
  EXPECT_IS(caps.select("//music-search/@available | //audio-search/@available"), {"yes", "yes"});
  EXPECT_LACKS(caps.select("//movie-search/@available"), "yes");
  EXPECT_IS(caps.select("//category[@id=5000]/subcat[@id=5040]/@name"), {"HD"});
}

CASE("newznab/items/fields-survive", "NN-ITEM-REPEATS NN-ITEM-FIELDS", "own-server") {
  Hydra hydra(c);
  hydra.add("a").add({"Show", listing_time, 4321, 5040, {{"language", "English"}, {"language", "<French>"}}});
  const Entry item = hydra.search("show").items().at(0);
  EXPECT_IS(item.values("category"), {"5000", "5040"});
  EXPECT_IS(item.values("language"), {"English", "<French>"});
  EXPECT_IS(item.unix_date(), listing_time);
  EXPECT_IS(item.category, "TV > HD");
  EXPECT_IS(item.length, "4321");
  EXPECT_HAS(item.comments, "/details/");
}

CASE("newznab/items/gaps-are-filled", "NN-ITEM-COMPLETE", "own-server") {
  Hydra hydra(c);
  hydra.add("a", Json::object(), {{"bare-items"}}).add({"Show undated", 0, 4321});
  hydra.add("b").add({.title = "Show posted", .attributes = {{"usenetdate", mocks::rfc2822(listing_time)}}});
  const auto items = hydra.search("show").items();
  EXPECT_IS(items.at(0).unix_date(), listing_time);
  EXPECT_GE(items.at(1).unix_date(), 0);
  EXPECT_IS(items.at(1).values("size"), {"4321"});
  EXPECT_HAS(items.at(1).values("category"), "5040");
}

CASE("newznab/items/dirty-feed", "NN-ITEM-DIRTY", "own-server") {
  Hydra hydra(c);
  hydra.add("a", Json::object(), {{"dirty"}}).add({"Café & Show", listing_time});
  EXPECT_IS(hydra.search("show").titles(), {"Café & Show"});
}

CASE("newznab/torznab/protocols-stay-apart", "NN-TORZNAB NN-TORZNAB-LEARNT", "own-server") {
  Hydra hydra(c);
  hydra.add("news").add({"Show nzb", listing_time});
  auto& tracker = hydra.add("tracker", Json::object(), {{"torrents", "no-total"}});
  const auto listing = tracker.add({"Show torrent", listing_time});
  const Answer usenet = hydra.search("show"), torrents = hydra.search("show", {}, "/torznab/api");
  EXPECT_IS(usenet.titles(), {"Show nzb"});
  EXPECT_IS(usenet.items().at(0).type, "application/x-nzb");
  EXPECT_IS(usenet.items().at(0).attribute_namespace, "http://www.newznab.com/DTD/2010/feeds/attributes/");
  EXPECT_IS(torrents.titles(), {"Show torrent"});
  EXPECT_IS(torrents.items().at(0).type, "application/x-bittorrent");
  EXPECT_IS(torrents.items().at(0).attribute_namespace, "http://torznab.com/schemas/2015/feed");
  EXPECT_TRUE(hydra.download(torrents.items().at(0)).body == tracker.file_of(listing));
  hydra.search("other").items();
  EXPECT_LACKS(tracker.searches().back().target, "other");
}

CASE("newznab/torznab/stated-protocol", "NN-TORZNAB-STATED", "own-server gateway-extensions") {
  Hydra hydra(c);
  auto& tracker = hydra.add("tracker", {{"protocol", "torrent"}}, {{"torrents"}});
  tracker.add({"Show", listing_time});
  EXPECT_IS(hydra.search("show").error, 203);
  EXPECT_IS(tracker.count(), 0);
  EXPECT_IS(hydra.search("show", {}, "/torznab/api/api").titles(), {"Show"});
}

}  // namespace
}  // namespace conform
