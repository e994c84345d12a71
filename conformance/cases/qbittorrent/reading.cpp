#include "conformance/cases/support/downloader.hpp"

namespace conform {
namespace {

// A feed of one item, whose title is exactly these bytes, under a declaration of that encoding.
std::string feed_in_encoding(const std::string& encoding, const std::string& title) {
  const std::string xml = mocks::rss_document("<item><guid>one</guid><title>" + title + "</title></item>");
  return mocks::replace_all(xml, "UTF-8", encoding);
}

CASE("qbittorrent/reading/rss-2", "QB-READ-1") {
  Qbit qb(c);
  Release release = qb.tracker.release("Vexmoor.S01E01.1080p");
  release.link = qb.tracker.url("/details/1");
  release.extra = "<description>The first of six</description>";
  const Feed feed = qb.add_document(mocks::rss_document(mocks::item_xml(release), "Vexmoor fans"));
  EXPECT_IS(qb.item(feed.path)["title"], "Vexmoor fans");
  EXPECT_IS(qb.articles(feed).size(), 1);
  EXPECT_HAS(qb.articles(feed).at(0), {{"id", release.guid},
                                       {"title", release.title},
                                       {"link", release.link},
                                       {"description", "The first of six"},
                                       {"torrentURL", release.url}});
  EXPECT_IS(unix_time_of(qb.articles(feed).at(0)["date"]), release.date);
}

CASE("qbittorrent/reading/title-is-not-the-images", "QB-READ-1") {
  Qbit qb(c);
  const std::string image = "<image><url>" + qb.tracker.url("/logo.png") + "</url><title>Logo</title></image>";
  EXPECT_IS(qb.item(qb.add_document(mocks::rss_document(image, "Vexmoor fans")).path)["title"], "Vexmoor fans");
}

CASE("qbittorrent/reading/atom", "QB-READ-2") {
  Qbit qb(c);
  const Release release = qb.tracker.release("Vexmoor.S01E01");
  const Feed feed = qb.add_document(
      R"(<?xml version="1.0"?><feed xmlns="http://www.w3.org/2005/Atom"><title>In Atom</title><id>urn:feed</id>)"
      "<entry><id>urn:entry:1</id><title>Vexmoor.S01E01</title><updated>2026-09-21T16:13:20+02:00</updated>"
      "<link href=\"" +
      release.url + "\"/></entry></feed>");
  EXPECT_IS(qb.item(feed.path)["title"], "In Atom");
  EXPECT_HAS(qb.articles(feed).at(0), {{"id", "urn:entry:1"}, {"title", release.title}, {"torrentURL", release.url}});
  EXPECT_IS(unix_time_of(qb.articles(feed).at(0)["date"]), 1790000000);
}

CASE("qbittorrent/reading/identity", "QB-READ-3") {
  Qbit qb(c);
  const Release whole = qb.tracker.release("With a guid");
  Release linked = qb.tracker.release("With a link");
  linked.guid.clear();
  const Feed feed = qb.add_releases({whole, linked, {.title = "With a title alone", .date = whole.date}});
  qb.refresh(feed);
  EXPECT_IS(qb.articles(feed).pluck("id").sorted(),
            Json(Strings{whole.guid, linked.url, "With a title alone"}).sorted());
}

CASE("qbittorrent/reading/one-title-under-two-guids", "QB-READ-3") {
  Qbit qb(c);
  EXPECT_IS(qb.titles(qb.add_feed({"Twin", "Twin"})), Strings{"Twin", "Twin"});
}

CASE("qbittorrent/reading/repeated-guid", "QB-READ-4") {
  Qbit qb(c);
  Release lower = qb.tracker.release("Second in the document");
  const Release upper = qb.tracker.release("First in the document");
  lower.guid = upper.guid;
  EXPECT_IS(qb.titles(qb.add_releases({lower, upper})), Strings{upper.title});
}

CASE("qbittorrent/reading/torrent-link", "QB-READ-5") {
  Qbit qb(c);
  Release enclosed = qb.tracker.release("Enclosure and page");
  enclosed.link = qb.tracker.url("/details/1");
  Release linked = qb.tracker.release("Link alone");
  std::swap(linked.link, linked.url);
  const Release magnet = qb.tracker.release("Magnet").as_magnet();
  const Json articles = qb.articles(qb.add_releases({enclosed, linked, magnet}));
  EXPECT_IS(articles.find("id", enclosed.guid)["torrentURL"], enclosed.url);
  EXPECT_IS(articles.find("id", linked.guid)["torrentURL"], linked.link);
  EXPECT_IS(articles.find("id", magnet.guid)["torrentURL"], magnet.link);
}

CASE("qbittorrent/reading/dates", "QB-READ-6") {
  Qbit qb(c);
  const Strings spellings{"Mon, 21 Sep 2026 14:13:00 +0000", "Mon, 21 Sep 2026 14:13:00 GMT",
                          "21 Sep 2026 14:13:00 UT",         "Mon, 21 Sep 2026 19:43:00 +0530",
                          "Mon, 21 Sep 2026 10:13:00 EDT",   "Mon, 21 Sep 2026 14:13 +0000",
                          "Tue, 22 Sep 2026 02:13:00 +1200", "Mon, 21 Sep 2026 06:13:00 -0800"};
  std::vector<Release> releases;
  for (const std::string& text : spellings) {
    releases.push_back({.title = text, .guid = text, .extra = "<pubDate>" + text + "</pubDate>"});
  }
  const Json articles = qb.articles(qb.add_releases(releases));
  for (const std::string& text : spellings) {
    EXPECT_IS(mocks::rfc2822(unix_time_of(articles.find("id", text)["date"])), spellings[0]) << "pubDate:  " << text;
  }
}

CASE("qbittorrent/reading/no-date", "QB-READ-7") {
  Qbit qb(c);
  const std::int64_t before = mocks::unix_now();
  const Feed feed = qb.add_releases({{.title = "Undated", .guid = "undated"}});
  expect_time_since(before, unix_time_of(qb.articles(feed).at(0)["date"]));
}

CASE("qbittorrent/reading/escapes", "QB-READ-8") {
  Qbit qb(c);
  const Fields rows{{"Tom &amp; Tilly &lt;2&gt; &quot;x&quot; &apos;y&apos;", "Tom & Tilly <2> \"x\" 'y'"},
                    {"Caf&#233; &#x9727; &#x1F98A;", "Café 霧 🦊"},
                    {"<![CDATA[Tom & <Tilly>]]>", "Tom & <Tilly>"},
                    {"Before <![CDATA[& within]]> after", "Before & within after"}};
  std::string items;
  for (const auto& [xml, text] : rows) items += mocks::item_xml({.guid = text, .extra = "<title>" + xml + "</title>"});
  const std::string link = qb.tracker.url("/get?id=1&name=a%26b&amp;c");
  const Json articles =
      qb.articles(qb.add_document(mocks::rss_document(items + mocks::item_xml({"Link", "link", link}))));
  for (const auto& [xml, text] : rows) EXPECT_IS(articles.find("id", text)["title"], text) << "XML:      " << xml;
  EXPECT_IS(articles.find("id", "link")["torrentURL"], link);
}

CASE("qbittorrent/reading/utf-8", "QB-READ-9") {
  Qbit qb(c);
  const std::string title = "Вьюжная Гавань 霧港 Café 🦊";
  for (const char* mark : {"", "\xef\xbb\xbf"}) {
    EXPECT_IS(qb.titles(qb.add_document(mark + feed_in_encoding("UTF-8", title))), Strings{title});
  }
}

CASE("qbittorrent/reading/other-encodings", "QB-READ-10") {
  Qbit qb(c);
  EXPECT_IS(qb.titles(qb.add_document(feed_in_encoding("ISO-8859-1", "Caf\xe9"))), Strings{"Café"});
  EXPECT_IS(qb.titles(qb.add_document(feed_in_encoding("windows-1251", "\xc1\xf0\xee\xe4"))), Strings{"Брод"});
  std::string utf16 = "\xff\xfe";
  for (const char unit : feed_in_encoding("UTF-16", "Caf\xe9")) utf16 += std::string{unit, '\0'};
  EXPECT_IS(qb.titles(qb.add_document(utf16)), Strings{"Café"});
}

CASE("qbittorrent/reading/skips-the-unknown", "QB-READ-11") {
  Qbit qb(c);
  Release release = qb.tracker.release("Real");
  release.extra =
      R"(<!-- <title>Comment</title> --><?hint x?><x:rating xmlns:x="urn:x"><x:stars>4</x:stars></x:rating>)";
  const std::string prolog = R"(<?xml-stylesheet href="a.xsl"?><!DOCTYPE rss><!-- <item/> --><rss )";
  const std::string xml = mocks::rss_document("<ttl>5</ttl>" + mocks::item_xml(release));
  const Feed feed = qb.add_document(mocks::replace_all(xml, "<rss ", prolog));
  EXPECT_HAS(qb.item(feed.path), {{"hasError", false}, {"title", "Mock tracker"}});
  EXPECT_IS(qb.titles(feed), Strings{"Real"});
}

CASE("qbittorrent/reading/requests-nothing-it-names", "QB-READ-12") {
  Qbit qb(c);
  Release release = qb.tracker.release("Real");
  release.link = qb.tracker.url("/named/page");
  release.extra = "<description>&outside;</description>";
  const std::string type = "<!DOCTYPE rss SYSTEM \"" + qb.tracker.url("/named/rss.dtd") +
                           "\" [<!ENTITY outside SYSTEM \"" + qb.tracker.url("/named/entity") + "\">]><rss ";
  const Feed feed = qb.add_document(mocks::replace_all(mocks::rss_document(mocks::item_xml(release)), "<rss ", type));
  qb.refresh(feed);
  EXPECT_IS(qb.tracker.count("/named/*"), 0);
  EXPECT_IS(qb.tracker.count(release.path), 0);
}

}  // namespace
}  // namespace conform
