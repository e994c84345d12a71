#include "conformance/cases/support/downloader.hpp"

namespace conform {
namespace {

Part torrent_file(const Release& release) { return {"torrents", release.torrent.bytes, release.guid + ".torrent"}; }

CASE("qbittorrent/torrents/add-files", "QB-ADD-1", "adds") {
  Qbit qb(c);
  const std::vector releases{qb.tracker.release("Vexmoor.S01E01"), qb.tracker.release("Вьюга S01E02")};
  EXPECT_STATUS(qb.add_torrents({torrent_file(releases[0]), torrent_file(releases[1])}), 200);
  for (const Release& release : releases) {
    qb.await_delivery(release);
    const Json listed = qb.get("torrents/info").json().find("hash", release.torrent.info_hash);
    EXPECT_IS(listed["name"], release.title);
    EXPECT_SHAPE(listed, {{"category", "string"}, {"tags", "string"}, {"save_path", "string"}, {"state", "string"}});
  }
}

CASE("qbittorrent/torrents/add-links", "QB-ADD-2", "adds") {
  Qbit qb(c);
  const Release magnet = qb.tracker.release("By magnet");
  const Release linked = qb.tracker.release("By address");
  EXPECT_STATUS(qb.add_torrents({{"urls", magnet.torrent.magnet + "\n" + linked.url}}), 200, 202);
  c.until_is("the torrents", [&] { return qb.delivered(); }, Strings{"By address", "By magnet"});
}

CASE("qbittorrent/torrents/add-options", "QB-ADD-3", "adds") {
  Qbit qb(c);
  const Release release = qb.tracker.release("Vexmoor.S01E01");
  const std::string category = qb.add_category("tv");
  const std::string tags = c.name("blue") + "," + c.name("red");
  qb.add_torrents({torrent_file(release), {"category", category}, {"tags", tags}, {"savepath", c.folder("own")}})
      .required();
  c.until("the torrent is paused", [&] { return is_paused(qb.await_delivery(release)); });
  const Delivery delivery = qb.await_delivery(release);
  EXPECT_IS(details_of(delivery)["category"], category);
  EXPECT_IS(mocks::replace_all(details_of(delivery)["tags"].str(), " ", ""), tags);
  EXPECT_IS(save_path_of(delivery), c.folder("own"));
}

CASE("qbittorrent/torrents/added-twice", "QB-ADD-4", "adds") {
  Qbit qb(c);
  const Release release = qb.tracker.release("Twice");
  qb.add_torrents({torrent_file(release)}).required();
  qb.await_delivery(release);
  EXPECT_STATUS(qb.add_torrents({torrent_file(release)}), 200, 409);
  const Release later = qb.tracker.release("Later");
  qb.add_torrents({torrent_file(later)}).required();
  qb.await_delivery(later);
  EXPECT_IS(qb.delivered(), Strings{"Later", "Twice"});
}

CASE("qbittorrent/torrents/not-a-torrent", "QB-ADD-5", "adds") {
  Qbit qb(c);
  const std::string whole = qb.tracker.release("Cut short").torrent.bytes;
  for (const std::string& bytes : Strings{"<html>Sign in</html>", whole.substr(0, whole.size() / 2), "d4:name1:xe"}) {
    EXPECT_STATUS(qb.add_torrents({{"torrents", bytes, "bad.torrent"}}), 400, 409, 415);
  }
}

CASE("qbittorrent/torrents/info-filters", "QB-ADD-6", "adds") {
  Qbit qb(c);
  const std::string category = qb.add_category("tv");
  Strings hashes;
  for (const std::string title : {"One", "Two", "Three"}) {
    const Release release = qb.tracker.release(title);
    qb.add_torrents({torrent_file(release), {"category", title == "Two" ? category : ""}}).required();
    hashes.push_back(qb.await_delivery(release).hash);
  }
  const auto names = [&](const Fields& filter) {
    return qb.get("torrents/info", filter).json().pluck("name").sorted();
  };
  EXPECT_IS(names({{"hashes", hashes[0] + "|" + hashes[2]}}), Strings{"One", "Three"});
  EXPECT_IS(names({{"hashes", std::string(40, '0')}}), Strings{});
  EXPECT_IS(names({{"category", category}}), Strings{"Two"});
}

CASE("qbittorrent/categories/create", "QB-CAT-1") {
  Qbit qb(c);
  EXPECT_STATUS(qb.post("torrents/createCategory", {{"category", c.name("tv")}, {"savePath", c.folder("tv")}}), 200,
                204);
  EXPECT_HAS(qb.get("torrents/categories").json()[c.name("tv")],
             {{"name", c.name("tv")}, {"savePath", c.folder("tv")}});
}

CASE("qbittorrent/categories/refused-names", "QB-CAT-2") {
  Qbit qb(c);
  const std::string name = qb.add_category("tv");
  EXPECT_STATUS(qb.post("torrents/createCategory", {{"category", ""}, {"savePath", c.folder("other")}}), 400);
  EXPECT_STATUS(qb.post("torrents/createCategory", {{"category", name}, {"savePath", c.folder("other")}}), 409);
  EXPECT_IS(qb.get("torrents/categories").json()[name]["savePath"], c.folder("tv"));
}

CASE("qbittorrent/categories/edit", "QB-CAT-3") {
  Qbit qb(c);
  const std::string name = qb.add_category("tv");
  EXPECT_STATUS(qb.post("torrents/editCategory", {{"category", name}, {"savePath", c.folder("other")}}), 200, 204);
  EXPECT_IS(qb.get("torrents/categories").json()[name]["savePath"], c.folder("other"));
}

CASE("qbittorrent/categories/remove", "QB-CAT-4") {
  Qbit qb(c);
  const Strings doomed{qb.add_category("one"), c.name("unknown"), qb.add_category("two")};
  const std::string kept = qb.add_category("kept");
  EXPECT_STATUS(qb.post("torrents/removeCategories", {{"categories", mocks::join(doomed, "\n")}}), 200, 204);
  const Strings left = qb.get("torrents/categories").json().keys();
  EXPECT_HAS(left, kept);
  for (const std::string& name : doomed) EXPECT_LACKS(left, name);
}

}  // namespace
}  // namespace conform
