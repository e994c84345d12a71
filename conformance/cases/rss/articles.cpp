#include "conformance/cases/support/downloader.hpp"

namespace conform {
namespace {

std::string enclosure_of(const std::string& type, const std::string& url, int length = 0) {
  return "<enclosure type=\"" + type + "\" url=\"" + url + "\" length=\"" + std::to_string(length) + "\"/>";
}

// Each row is the XML inside an item, and what the article's `key` must then be.
void expect_items_read_as(Native& rss, const char* key, const std::vector<std::pair<std::string, Json>>& rows) {
  std::vector<Release> items;
  items.reserve(rows.size());
  for (const auto& row : rows) items.push_back({.title = "Row " + std::to_string(items.size()), .extra = row.first});
  for (Release& item : items) item.guid = key == std::string("guid") ? "" : item.title;
  const Json articles = rss.articles(rss.add_releases(items));
  for (std::size_t row = 0; row < rows.size(); ++row) {
    EXPECT_IS(articles.find("title", items[row].title)[key], rows[row].second) << "item:     " << rows[row].first;
  }
}

CASE("rss/articles/list", "RSS-ART-1") {
  Native rss(c);
  Release release = rss.tracker.release("Vexmoor.S01E01");
  release.link = rss.tracker.url("/details/1");
  release.size = 6'000'000'000;
  const Json articles = rss.articles(rss.add_releases({release}));
  EXPECT_IS(articles.size(), 1);
  EXPECT_HAS(articles.at(0), {{"guid", release.guid},
                              {"title", release.title},
                              {"torrent_url", release.url},
                              {"link", release.link},
                              {"date", release.date},
                              {"size", release.size},
                              {"read", false},
                              {"taken", nullptr}});
}

CASE("rss/articles/newest-first", "RSS-ART-2") {
  Native rss(c);
  const Release old = rss.tracker.release("Old");
  const Release middle = rss.tracker.release("Middle");
  Release fresh = rss.tracker.release("New");
  fresh.extra = "<description>Six parts</description><author>uploader@example.org</author><category>TV</category>";
  const Json articles = rss.articles(rss.add_releases({middle, fresh, old}));
  EXPECT_IS(articles.pluck("title"), Strings{"New", "Middle", "Old"});
  EXPECT_HAS(articles.at(0), {{"description", "Six parts"}, {"author", "uploader@example.org"}, {"category", "TV"}});
  EXPECT_HAS(articles.at(1), {{"description", ""}, {"author", ""}, {"category", ""}});
}

CASE("rss/articles/mark-read", "RSS-ART-3") {
  Native rss(c);
  const Feed feed = rss.add_feed({"One", "Two"});
  const Feed twin = rss.add_releases(rss.tracker.releases());
  EXPECT_STATUS(c.api().post(feed.api("/read"), {{"guid", rss.article(feed, "One")["guid"]}}), 200);
  EXPECT_IS(rss.article(feed, "One")["read"], true);
  EXPECT_IS(rss.article(feed, "Two")["read"], false);
  EXPECT_STATUS(c.api().post(feed.api("/read"), Json::object()), 200);
  EXPECT_IS(rss.articles(feed).pluck("read"), {true, true});
  EXPECT_IS(rss.articles(twin).pluck("read"), {false, false});
}

CASE("rss/articles/unread", "RSS-ART-4") {
  Native rss(c);
  const Feed feed = rss.add_feed({"One", "Two", "Three"});
  const Json one = {{"guid", rss.article(feed, "Two")["guid"]}};
  EXPECT_IS(c.api().post(feed.api("/read"), one).json(), {{"marked", 1}});
  EXPECT_IS(c.api().post(feed.api("/read"), one).json(), {{"marked", 0}});
  for (const char* yes : {"1", "true"}) {
    EXPECT_IS(c.api().get(feed.api("/articles"), {{"unread", yes}}).json().pluck("title"), Strings{"Three", "One"});
  }
  EXPECT_HAS(rss.state(feed), {{"articles", 3}, {"unread", 2}});
  EXPECT_IS(c.api().post(feed.api("/read")).json(), {{"marked", 2}});
}

CASE("rss/articles/identity", "RSS-ART-5") {
  Native rss(c);
  const auto torrent = [&](const char* path) {
    return enclosure_of("application/x-bittorrent", rss.tracker.url(path));
  };
  const auto page = [&](const char* path) { return "<link>" + rss.tracker.url(path) + "</link>"; };
  expect_items_read_as(rss, "guid",
                       {{"<guid>given</guid>" + torrent("/t0") + page("/p0"), "given"},
                        {page("/p1") + torrent("/t1"), rss.tracker.url("/t1")},
                        {page("/p2"), rss.tracker.url("/p2")},
                        {"", "Row 3"},
                        {"<guid></guid>" + torrent("/t4"), rss.tracker.url("/t4")}});
}

CASE("rss/articles/torrent-link", "RSS-ART-6") {
  Native rss(c);
  const std::string magnet = "magnet:?xt=urn:btih:" + std::string(40, 'a');
  const std::string magnet_uri = "magnet:?xt=urn:btih:" + std::string(40, 'b');
  const std::string torrent = enclosure_of("application/x-bittorrent", rss.tracker.url("/torrent"));
  const std::string other = enclosure_of("application/octet-stream", rss.tracker.url("/other"));
  const std::string element = "<torrent:magnetURI>" + magnet_uri + "</torrent:magnetURI>";
  const std::string page = "<link>" + rss.tracker.url("/page") + "</link>";
  const std::string linked = "<link>" + magnet + "</link>";
  expect_items_read_as(rss, "torrent_url",
                       {{linked + other + torrent + element, rss.tracker.url("/torrent")},
                        {torrent + other + linked, rss.tracker.url("/torrent")},
                        {element + other + linked, magnet},
                        {page + element + other, rss.tracker.url("/other")},
                        {element + page, magnet_uri},
                        {page, rss.tracker.url("/page")},
                        {"", ""}});
}

CASE("rss/articles/image-as-the-download", "RSS-ART-7") {
  Native rss(c);
  const std::string cover = rss.tracker.url("/cover.jpg");
  const Feed feed = rss.add_releases(
      {{.title = "Covered", .link = rss.tracker.url("/get/1"), .extra = enclosure_of("image/jpeg", cover)}});
  c.answer(rss.article(feed, "Covered")["torrent_url"].str() == cover);
}

CASE("rss/articles/size", "RSS-ART-8") {
  Native rss(c);
  const std::string unknown_length = enclosure_of("application/x-bittorrent", rss.tracker.url("/t"));
  expect_items_read_as(
      rss, "size",
      {{enclosure_of("application/x-bittorrent", rss.tracker.url("/t"), 1000001), 1000001},
       {R"(<torznab:attr name="size" value="1000002"/>)", 1000002},
       {R"(<newznab:attr name="grabs" value="7"/><newznab:attr name="size" value="1000003"/>)", 1000003},
       {"<torrent:contentLength>1000004</torrent:contentLength>", 1000004},
       {"<size>1000005</size>", 1000005},
       {unknown_length + "<size>1000006</size>", 1000006},
       {unknown_length, 0}});
}

CASE("rss/articles/length-outranks-a-stated-size", "RSS-ART-9") {
  Native rss(c);
  Release release = rss.tracker.release("Two sizes");
  release.size = 30000;
  release.extra = R"(<torznab:attr name="size" value="2000000000"/>)";
  c.answer(rss.article(rss.add_releases({release}), release.title)["size"].integer() == release.size);
}

CASE("rss/articles/atom", "RSS-ART-10") {
  Native rss(c);
  const std::string torrent = rss.tracker.url("/a.torrent");
  const std::string page = rss.tracker.url("/a.html");
  const Feed feed = rss.add_document(
      R"(<feed xmlns="http://www.w3.org/2005/Atom"><title>In Atom</title><entry><id>urn:a</id><title>Both</title>)"
      "<updated>2026-09-22T00:00:00Z</updated><published>2026-09-21T14:13:20Z</published>"
      R"(<link rel="enclosure" type="application/x-bittorrent" length="1234567" href=")" +
      torrent +
      "\"/>"
      "<link href=\"" +
      page +
      "\"/></entry>"
      "<entry><id>urn:b</id><title>Updated</title><updated>2026-09-21T10:13:21.25-04:00</updated></entry></feed>");
  EXPECT_HAS(rss.article(feed, "Both"),
             {{"guid", "urn:a"}, {"torrent_url", torrent}, {"link", page}, {"size", 1234567}, {"date", 1790000000}});
  EXPECT_IS(rss.article(feed, "Updated")["date"], 1790000001);
}

CASE("rss/articles/first-seen-date-is-kept", "RSS-ART-11", "clock") {
  Native rss(c);
  const std::int64_t before = mocks::unix_now();
  const Feed feed = rss.add_releases({{.title = "Undated", .guid = "undated"}});
  const Json date = rss.article(feed, "Undated")["date"];
  expect_time_since(before, date.integer());
  c.server().set_clock(10min);
  c.server().restart();
  rss.tracker.publish(feed.route, Release{.title = "Later", .guid = "later"});
  rss.refresh(feed);
  EXPECT_IS(rss.article(feed, "Undated")["date"], date);
  expect_time_since(before, rss.article(feed, "Later")["date"].integer() - 600);
}

CASE("rss/articles/dtd-and-undeclared-prefixes", "RSS-ART-12") {
  Native rss(c);
  const Feed feed = rss.add_document(
      R"(<?xml version="1.0"?><!DOCTYPE rss [<!ELEMENT rss ANY><!ENTITY unused "a > b">]><rss version="2.0"><channel>)"
      R"(<item><title>Odd</title><torznab:attr name="size" value="1234567"/><site:seeds>4</site:seeds></item>)"
      "</channel></rss>");
  EXPECT_IS(rss.state(feed)["last_error"], "");
  EXPECT_IS(rss.article(feed, "Odd")["size"], 1234567);
}

CASE("rss/articles/dirty-xml", "RSS-ART-13") {
  Native rss(c);
  const std::string link = rss.tracker.url("/get?id=1&key=2");
  const Feed feed = rss.add_document(
      "\n \n" + mocks::rss_document("<item><title>Tom & Tilly</title><torrent:title>Second</torrent:title><link>" +
                                    link + "</link><pubDate>2026-09-21T14:13:20Z</pubDate></item>"));
  EXPECT_HAS(rss.articles(feed).at(0), {{"title", "Tom & Tilly"}, {"torrent_url", link}, {"date", 1790000000}});
}

CASE("rss/articles/rss-1", "RSS-ART-14") {
  Native rss(c);
  const std::string link = rss.tracker.url("/a.torrent");
  const Feed feed = rss.add_document(
      R"(<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/">)"
      "<channel><title>In RDF</title></channel><item><title>Beside the channel</title><link>" +
      link + "</link></item></rdf:RDF>");
  EXPECT_IS(rss.state(feed)["title"], "In RDF");
  EXPECT_IS(rss.article(feed, "Beside the channel")["torrent_url"], link);
}

}  // namespace
}  // namespace conform
