#include "conformance/cases/newznab/hydra.hpp"

namespace conform {
namespace {

const std::string hostile_markup = R"(]]></title><item a="1" b='2'>&amp; <!-- "},{"x":1} \ {0} %s é)";

CASE("safety/gateway/markup-stays-text-in-xml-and-json", "SAFE-GATEWAY-TEXT", "own-server") {
  Hydra hydra(c);
  const std::string title = "Show " + hostile_markup;
  hydra.add("a").add({.title = title, .date = listing_time, .attributes = {{"group", hostile_markup}}});
  const Answer page = hydra.search("show", {{"extended", "1"}});
  EXPECT_IS(page.titles(), Strings{title});
  EXPECT_IS(page.items().at(0).description, title);
  EXPECT_IS(page.items().at(0).values("group"), Strings{hostile_markup});
  const Json items = hydra.search("show", {{"extended", "1"}, {"o", "json"}}).json()["results"]["channel"]["items"];
  EXPECT_IS(items.pluck("title"), Strings{title});
  EXPECT_IS(items.at(0)["attributes"]["group"], hostile_markup);
}

CASE("safety/gateway/an-error-stays-text", "SAFE-GATEWAY-TEXT", "own-server gateway-extensions") {
  Hydra hydra(c);
  hydra.add("a").spoil_searches(mocks::newznab_error(900, "Down\nFORGED " + hostile_markup));
  const Answer answer = hydra.search("show");
  EXPECT_IS(answer.error, 900);
  EXPECT_IS(answer.select("//*").size(), 1);
  c.server().stop();
  EXPECT_HAS(c.server().log(), hostile_markup);
  EXPECT_LACKS(c.server().log(), "\nFORGED");
}

CASE("safety/gateway/an-indexer-adds-no-header", "SAFE-GATEWAY-HEADERS", "own-server") {
  Hydra hydra(c);
  auto& indexer = hydra.add("a");
  const auto listing = indexer.add({"Show\"\r\nX-Forged: 1", listing_time});
  const Entry item = hydra.search("show").items().at(0);
  for (const Fields& headers : {Fields(),  // the title names the file
                                Fields{{"Content-Disposition", "attachment; filename*=UTF-8''a%0D%0AX-Forged%3A%201"}},
                                Fields{{"X-Forged", "1"}, {"Set-Cookie", "SID=forged"}}}) {
    indexer.spoil_downloads([=](mocks::Reply& reply) { reply.headers = headers; });
    const Answer file = hydra.download(item);
    EXPECT_IS(file.body, indexer.file_of(listing));
    EXPECT_IS(file.header("X-Forged") + file.header("Set-Cookie"), "");
  }
}

CASE("safety/gateway/metric-labels-stay-labels", "SAFE-GATEWAY-LABELS", "own-server") {
  Hydra hydra(c);
  hydra.add(R"(a"} 7 \)").add({"Vexmoor", listing_time});
  EXPECT_IS(hydra.search("vexmoor").titles(), Strings{"Vexmoor"});
  EXPECT_IS(hydra.ask({{"t", "Vexmoor\"} 1\nforged 1"}}).error, 202);
  EXPECT_IS(hydra.metric(R"(stateless_hydra_indexer_api_hits_total{indexer="a\"} 7 \\"})"), 1);
  EXPECT_LACKS(mocks::lower(hydra.client().get("/metrics").body), "vexmoor");
}

}  // namespace
}  // namespace conform
