#include <algorithm>

#include "conformance/cases/newznab/hydra.hpp"

// What any Newznab server should pass. docs/conformance-newznab.md states how many requests these cases make.
namespace conform {
namespace {

Hydra any_newznab_server(Case& c) {
  Hydra hydra(c);
  if (!c.has("own-server")) return hydra;
  auto& indexer = hydra.add("a");
  indexer.add({"A film", listing_time + 60, 1000, 2040});
  indexer.fill("Show", 30, listing_time);
  return hydra;
}

CASE("newznab/protocol/caps", "NN-CAPS-SHAPE") {
  const Answer caps = any_newznab_server(c).ask({{"t", "caps"}});
  EXPECT_IS(caps.select("/caps/searching/search/@available"), {"yes"});
  EXPECT_HAS(mocks::split(caps.select("/caps/searching/search/@supportedParams").at(0), ','), "q");
  EXPECT_FALSE(caps.select("/caps/categories/category").empty());
  EXPECT_IS(caps.select("/caps/categories//*[not(@id > 0) or not(@name)]/@*"), Json::list());
  EXPECT_IS(caps.select("/caps/limits[not(@max > 0 and @default > 0)]/@*"), Json::list());
}

CASE("newznab/protocol/newest-items", "NN-SEARCH-EMPTY NN-ITEM-FIELDS") {
  const Answer page = any_newznab_server(c).search("", {{"extended", "1"}, {"limit", "10"}});
  ASSERT_FALSE(page.items().empty());
  std::set<std::string> guids;
  for (const Entry& item : page.items()) {
    EXPECT_TRUE(!item.title.empty() && !item.guid.empty() && guids.insert(item.guid).second) << item.title;
    EXPECT_GT(item.unix_date(), 0);
    EXPECT_HAS(item.url, "://");
    EXPECT_HAS(Strings({"application/x-nzb", "application/x-bittorrent"}), item.type.substr(0, item.type.find(';')));
    EXPECT_FALSE(item.values("category").empty()) << item.title;
    EXPECT_FALSE(item.values("size").empty() && item.length.empty()) << item.title;
  }
}

CASE("newznab/protocol/offset-and-limit", "NN-PAGE-SLICE") {
  const Hydra hydra = any_newznab_server(c);
  const Answer first = hydra.search("", {{"limit", "5"}}), later = hydra.search("", {{"limit", "5"}, {"offset", "20"}});
  EXPECT_IS(first.items().size(), 5);
  EXPECT_IS(later.items().size(), 5);
  EXPECT_LACKS(first.select("//item/guid"), later.items().at(4).guid);
}

CASE("newznab/protocol/category", "NN-SEARCH-CATEGORY") {
  const Answer page = any_newznab_server(c).search("", {{"cat", "5000"}, {"extended", "1"}, {"limit", "10"}});
  ASSERT_FALSE(page.items().empty());
  for (const Entry& item : page.items()) {
    EXPECT_TRUE(std::ranges::any_of(item.values("category"), [](auto& id) { return std::stoi(id) / 1000 == 5; }));
  }
}

CASE("newznab/protocol/no-match", "NN-SEARCH-NOTHING") {
  EXPECT_IS(any_newznab_server(c).search(c.tag()).titles(), Json::list());
}

CASE("newznab/protocol/errors", "NN-ERROR-KEY NN-ERROR-FUNCTION") {
  const Hydra hydra = any_newznab_server(c);
  const Answer stranger = hydra.search("show", {{"apikey", c.name("wrong")}});
  EXPECT_IS(stranger.error, 100);
  EXPECT_NE(stranger.description, "");
  EXPECT_IS(hydra.ask({{"t", "nosuchfunction"}}).error, 202);
}

CASE("newznab/protocol/download", "NN-GET-FILE", "adds") {
  const Hydra hydra = any_newznab_server(c);
  const Entry item = hydra.search("", {{"limit", "1"}}).items().at(0);
  if (item.type != "application/x-nzb") throw Unsupported("a Usenet indexer");
  const Answer file(hydra.client().send({.target = item.url, .follow_redirects = true}));
  EXPECT_FALSE(file.select("/*[local-name()='nzb']/*[local-name()='file']").empty());
}

}  // namespace
}  // namespace conform
