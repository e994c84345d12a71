#include <fmt/core.h>

#include <algorithm>

#include "conformance/cases/newznab/hydra.hpp"
#include "conformance/harness/real_client.hpp"
#include "mocks/torrent.hpp"

// The requests of Sonarr, Radarr and Prowlarr are replayed. NZBGet and qBittorrent are really run.
namespace conform {
namespace {

Hydra with_a_show_and_a_film(Case& c) {
  Hydra hydra(c);
  auto& indexer = hydra.add("a", {{"searchTypes", {"search", "tvsearch", "movie"}}});
  indexer.add({"Film 2024 1080p", listing_time, 1000, 2040, {{"tmdbid", "55"}, {"imdbid", "0099"}}});
  indexer.add({"Show S02E05 1080p", listing_time, 1000, 5040, {{"tvdbid", "77"}, {"season", "2"}}});
  indexer.fill("Other S01", 120, listing_time - 1);
  return hydra;
}

// As the apps spell a request, with the address from the aggregator's own instructions.
Answer ask_like_an_app(const Hydra& hydra, const std::string& start, const std::string& end, int offset = 0) {
  return Answer(hydra.client().get(
      fmt::format("/api/api?{}&extended=1&apikey={}&offset={}&limit=100{}", start, hydra.key(), offset, end)));
}

void expect_grabbable(const Hydra& hydra, const Answer& page, const std::string& title) {
  EXPECT_IS(page.titles(), Strings{title});
  EXPECT_IS(page.items().at(0).type, "application/x-nzb");
  EXPECT_IS(hydra.download(page.items().at(0)).select("/nzb/file").size(), 1);
}

CASE("newznab/clients/sonarr", "NN-CLIENT-SONARR", "own-server") {
  const Hydra hydra = with_a_show_and_a_film(c);
  const std::string tv = "t=tvsearch&cat=5030,5040";
  const Answer caps = hydra.ask({{"t", "caps"}}, "/api/api");
  const Strings supported = mocks::split(caps.select("//tv-search[@available='yes']/@supportedParams").at(0), ',');
  for (const char* name : {"q", "season", "ep", "tvdbid"}) EXPECT_HAS(supported, name);
  const auto poll = ask_like_an_app(hydra, tv, "").items();
  EXPECT_IS(poll.size(), 100);
  EXPECT_TRUE(std::ranges::is_sorted(poll, std::greater(), &Entry::unix_date));
  EXPECT_IS(ask_like_an_app(hydra, tv, "", 100).items().size(), 21);
  EXPECT_IS(ask_like_an_app(hydra, tv, "").items().at(0).url, poll.at(0).url);
  expect_grabbable(hydra, ask_like_an_app(hydra, tv, "&tvdbid=77&season=2&ep=5"), "Show S02E05 1080p");
  EXPECT_IS(ask_like_an_app(hydra, tv, "&tvdbid=78&season=2026&ep=03/04").titles(), Json::list());
  expect_grabbable(hydra, ask_like_an_app(hydra, tv, "&q=Show&season=2"), "Show S02E05 1080p");
}

CASE("newznab/clients/radarr", "NN-CLIENT-RADARR", "own-server") {
  const Hydra hydra = with_a_show_and_a_film(c);
  const std::string categories = "&cat=2000,2010,2020,2030,2040,2045,2050,2060";
  const Answer caps = hydra.ask({{"t", "caps"}}, "/api/api");
  EXPECT_HAS(caps.select("//movie-search[@available='yes']/@supportedParams").at(0), "tmdbid");
  EXPECT_HAS(caps.select("//category/@id"), "2000");
  for (const auto& [function, terms] :
       Fields{{"movie", ""}, {"movie", "&tmdbid=55&imdbid=0099"}, {"search", "&q=Film+2024"}}) {
    expect_grabbable(hydra, ask_like_an_app(hydra, "t=" + function + categories, terms), "Film 2024 1080p");
  }
}

CASE("newznab/clients/prowlarr", "NN-CLIENT-PROWLARR", "own-server") {
  const Hydra hydra = with_a_show_and_a_film(c);
  EXPECT_IS(hydra.ask({{"t", "caps"}}).select("//category[@name='Movies']/subcat[@name='HD']/@id"), {"2040"});
  const Entry newest = hydra.search("", {{"extended", "1"}}).items().at(0);
  EXPECT_IS(newest.values("category"), {"2000", "2040"});
  expect_grabbable(hydra, hydra.search("show", {{"extended", "1"}, {"cat", "5000"}}), "Show S02E05 1080p");
}

CASE("newznab/clients/nzbget", "NN-CLIENT-NZBGET", "private-network") {
  Hydra hydra(c);
  auto& indexer = hydra.add("a");
  indexer.add({"Show.S01E01", mocks::unix_now() - 60});
  hydra.search("show").items();
  const std::string feed = hydra.client().base_url + "/api?t=search&apikey=" + hydra.key();
  Strings options;
  for (const std::string& option : Strings{"Name=weir", "URL=" + feed, "Interval=15", "Backlog=no", "PauseNzb=yes"}) {
    options.insert(options.end(), {"-o", "Feed1." + option});
  }
  const RealClient nzbget("nzbget", c.scratch() + "/nzbget", options);
  c.until("NZBGet has read the NZB",
          [&] { return nzbget.api().get("/jsonrpc/listgroups").json()["result"].at(0)["FileCount"] == 1; });
  EXPECT_IS(indexer.downloads().size(), 1);
}

CASE("newznab/clients/qbittorrent", "NN-CLIENT-QBITTORRENT", "private-network") {
  Hydra hydra(c);
  const auto listing = hydra.add("a", Json::object(), {{"torrents"}}).add({"Show.S01E01", listing_time});
  hydra.search("show", {}, "/torznab/api").items();
  const std::string feed = hydra.client().base_url + "/torznab/api?t=search&apikey=" + hydra.key();
  const RealClient qbittorrent("qbittorrent", c.scratch() + "/qbittorrent");
  const Client& api = qbittorrent.api();
  const Json rule{{"enabled", true}, {"mustContain", "show"}, {"affectedFeeds", Strings{feed}}, {"addPaused", true}};
  api.form("/api/v2/rss/setRule", {{"ruleName", "show"}, {"ruleDef", rule.dump()}}).required();
  api.form("/api/v2/rss/addFeed", {{"url", feed}, {"path", "weir"}}).required();
  c.until_is(
      "qBittorrent's torrents", [&] { return api.get("/api/v2/torrents/info").json().pluck("hash"); },
      Strings{mocks::make_torrent(listing.title, listing.id).info_hash});
}

}  // namespace
}  // namespace conform
