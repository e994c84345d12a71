#include "conformance/cases/newznab/hydra.hpp"
#include "mocks/torrent.hpp"

namespace conform {
namespace {

CASE("newznab/download/resolution-table", "NN-GET-RESOLVE NN-GET-FILE", "own-server") {
  struct Row {
    std::string name;
    std::set<std::string> quirks;
    Json settings;
    std::string first_request;
  };
  const Row rows[] = {{"file", {"file-guid"}, Json::object(), "/guid/"},
                      {"permalink", {"permalink"}, Json::object(), "/link/"},
                      {"plain", {}, Json::object(), "t=getnzb"},
                      {"classic", {"only-get"}, {{"downloadFunction", "get"}}, "t=get&"},
                      {"forced", {"page-guid"}, {{"forceGetnzbRebuild", true}}, "t=getnzb"}};
  Hydra hydra(c);
  std::vector<mocks::Indexer*> indexers;
  for (const Row& row : rows) indexers.push_back(&hydra.add(row.name, row.settings, {row.quirks}));
  for (std::size_t at = 0; at < indexers.size(); ++at) {
    const auto listing = indexers[at]->add({rows[at].name, listing_time});
    const Entry item = hydra.search(rows[at].name).items().at(0);
    const Answer file = hydra.ask({{"t", "getnzb"}, {"id", item.guid}});
    EXPECT_HAS(indexers[at]->downloads().at(0).target + "&", rows[at].first_request);
    EXPECT_IS(file.body, indexers[at]->file_of(listing)) << rows[at].name;
    EXPECT_HAS(file.header("Content-Type"), "application/x-nzb");
  }
}

CASE("newznab/download/tokens-are-stable", "NN-GET-STABLE", "own-server") {
  Hydra hydra(c);
  hydra.add("a", {{"cacheTtlSeconds", 0}}).fill("Show", 2, listing_time);
  const auto first = hydra.search("show").items();
  c.server().restart();
  const Entry again = hydra.search("show 1").items().at(0);
  EXPECT_IS(again.guid, first.at(1).guid);
  EXPECT_IS(again.url, first.at(1).url);
  EXPECT_NE(first.at(0).guid, first.at(1).guid);
}

CASE("newznab/download/only-issued-tokens", "NN-GET-TOKEN", "own-server") {
  Hydra hydra(c);
  auto &a = hydra.add("a"), &b = hydra.add("b");
  auto& bystander = c.mock<mocks::HttpServer>();
  const auto listing = a.add({"Show", listing_time});
  const std::string guid = hydra.search("show").items().at(0).guid;
  EXPECT_TRUE(guid.starts_with("a:") && !mocks::contains(guid, listing.id)) << guid;
  for (const std::string& id : {"b" + guid.substr(1), guid + "x", "a:" + listing.id, "a:" + bystander.url("/x")}) {
    EXPECT_IS(hydra.ask({{"t", "getnzb"}, {"id", id}}).error, 300) << id;
  }
  EXPECT_IS(a.downloads().size() + b.downloads().size() + bystander.requests().size(), 0);
}

CASE("newznab/download/tokens-last-two-weeks", "NN-GET-KEPT", "clock") {
  Hydra hydra(c);
  auto& indexer = hydra.add("a");
  const auto listing = indexer.add({"Show", listing_time});
  const Entry item = hydra.search("show").items().at(0);
  c.server().set_clock(14 * 24h - 10min);
  c.server().restart();
  EXPECT_IS(hydra.download(item).body, indexer.file_of(listing));
}

CASE("newznab/download/a-bad-body-is-an-error", "NN-GET-CHECKED NN-GET-CREDENTIALS", "own-server") {
  Hydra hydra(c);
  auto& indexer = hydra.add("a");
  indexer.add({"Show", listing_time});
  const Entry item = hydra.search("show").items().at(0);
  const std::pair<mocks::Fault, int> faults[] = {
      {[](mocks::Reply& reply) { reply.body = "<html><body>Sign in</body></html>"; }, 900},
      {[](mocks::Reply& reply) { reply.body.clear(); }, 900},
      {mocks::parse_fault("status=404"), 300},
      {mocks::newznab_error(300, "Gone"), 300},
      {mocks::newznab_error(100, "Incorrect user credentials"), 900},
      {mocks::newznab_error(501, "Download limit reached"), 930}};
  for (const auto& [fault, code] : faults) {
    indexer.spoil_downloads(fault);
    EXPECT_IS(hydra.download(item).error, code);
  }
}

CASE("newznab/download/name-and-headers", "NN-GET-HEADERS", "own-server") {
  Hydra hydra(c);
  auto& indexer = hydra.add("a");
  const auto listing = indexer.add({"Show", listing_time});
  const Entry item = hydra.search("show").items().at(0);
  const Answer file = hydra.download(item);
  EXPECT_HAS(file.header("Content-Disposition"), listing.id + ".nzb");
  EXPECT_IS(file.header("X-DNZB-Category"), "TV > HD");
  indexer.spoil_downloads([](mocks::Reply& reply) {
    reply.headers = {{"Content-Disposition", "attachment; filename*=UTF-8''..%2F..%2Fcaf%C3%A9%22.nzb"}};
  });
  const std::string disposition = hydra.download(item).header("Content-Disposition");
  EXPECT_HAS(disposition, "caf%C3%A9");
  EXPECT_LACKS(mocks::url_decode(disposition), "/");
}

CASE("newznab/download/magnet", "NN-GET-MAGNET", "own-server") {
  Hydra hydra(c);
  const auto listing = hydra.add("a", Json::object(), {{"torrents", "magnets"}}).add({"Show", listing_time});
  const Answer answer = hydra.download(hydra.search("show", {}, "/torznab/api").items().at(0));
  EXPECT_STATUS(answer, 301, 302, 303);
  EXPECT_IS(answer.header("Location"), mocks::make_torrent(listing.title, listing.id).magnet);
}

CASE("newznab/download/redirect-mode", "NN-GET-REDIRECT", "own-server gateway-extensions") {
  Hydra hydra(c);
  auto& indexer = hydra.add("a", {{"downloadMode", "redirect"}, {"nzbPullLimit", 1}, {"resetTime", time_of_day(12h)}});
  const auto listing = indexer.add({"Show", listing_time});
  const Answer page = hydra.search("show"), answer = hydra.download(page.items().at(0));
  EXPECT_LACKS(page.body, indexer.key());
  EXPECT_STATUS(answer, 302);
  EXPECT_IS(indexer.downloads().size(), 0);
  EXPECT_IS(hydra.client().get(answer.header("Location")).body, indexer.file_of(listing));
  EXPECT_IS(hydra.download(page.items().at(0)).error, 930);
}

CASE("newznab/download/public-address", "NN-GET-PUBLIC", "own-server gateway-extensions") {
  Hydra hydra(c);
  hydra.set_app({{"public_url", "https://search.example/weir/"}});
  hydra.add("a").add({"Show", listing_time});
  const Client forger = hydra.client().with_header("Host", "forged.example");
  const Answer page(forger.get("/api", {{"t", "search"}, {"apikey", hydra.key()}}));
  EXPECT_HAS(page.items().at(0).url, "https://search.example/weir/api?");
  EXPECT_LACKS(page.body, "forged.example");
}

CASE("newznab/details/by-guid", "NN-DETAILS NN-DETAILS-COST", "own-server") {
  Hydra hydra(c);
  auto& indexer = hydra.add("a", {{"apiHitLimit", 3}, {"resetTime", time_of_day(12h)}}, {{"permalink", "bare-items"}});
  const auto listing = indexer.add({"Show", listing_time});
  const Fields details{{"t", "details"}, {"id", hydra.search("show").items().at(0).guid}};
  EXPECT_IS(hydra.download(hydra.ask(details).items().at(0)).body, indexer.file_of(listing));
  EXPECT_IS(hydra.ask({{"t", "details"}, {"id", "a:unknown"}}).error, 300);
  EXPECT_IS(hydra.ask(details).error, 910);
}

CASE("newznab/secrecy/nothing-of-the-indexer-reaches-a-client", "NN-SECRET-KEY NN-SECRET-ADDRESS", "own-server") {
  Hydra hydra(c);
  auto& indexer = hydra.add("a", Json::object(), {{"leaky", "permalink"}});
  const auto listing = indexer.add({"Show", listing_time});
  const Entry item = hydra.search("show").items().at(0);
  std::vector answers{hydra.search("show"),
                      hydra.search("show", {{"o", "json"}}),
                      hydra.download(item),
                      hydra.ask({{"t", "details"}, {"id", item.guid}}),
                      hydra.ask({{"t", "details"}, {"id", "a:" + listing.id}}),
                      Answer(hydra.client().get("/metrics"))};
  const auto echo = mocks::newznab_error(201, "Bad " + indexer.key() + " in " + indexer.url("/getnzb/" + listing.id));
  indexer.spoil_downloads(echo);
  indexer.spoil_searches(echo);
  answers.insert(answers.end(), {hydra.download(item), hydra.search("other")});
  indexer.stop();
  answers.insert(answers.end(), {hydra.download(item), hydra.search("third")});
  for (const Answer& answer : answers) {
    const std::string all = answer.body + mocks::url_decode(mocks::encode_form(answer.headers));
    for (const std::string& secret : {indexer.key(), indexer.url("/getnzb/"), indexer.url("/link/")}) {
      EXPECT_LACKS(all, secret) << answer.request;
    }
  }
  EXPECT_LACKS(c.server().log(), indexer.key());
}

}  // namespace
}  // namespace conform
