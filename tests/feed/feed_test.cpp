#include "feed/feed.hpp"

#include <gmock/gmock.h>

#include "feed/newznab.hpp"
#include "feed/size.hpp"
#include "support/files.hpp"

namespace weir::feed {
namespace {

using testing::HasSubstr;

std::string fixture(const char* name) { return test::contents_of(test::source_dir / "fixtures/feeds" / name); }

std::string clean_with(std::initializer_list<std::pair<std::string_view, std::string_view>> changes) {
  std::string text = fixture("clean.xml");
  for (const auto& [from, to] : changes) {
    EXPECT_THAT(text, HasSubstr(std::string(from)));
    text = replace_all(text, from, to);
  }
  return text;
}

std::string clean_in_latin1(std::string_view declared) {
  return clean_with({{"é", "\xe9"}, {"ñ", "\xf1"}, {"encoding=\"UTF-8\"", declared}});
}

std::string clean_in_utf16(bool big_endian) {
  std::string wide;
  for (const char c : clean_in_latin1("encoding='UTF-16'")) wide += big_endian ? std::string{0, c} : std::string{c, 0};
  return wide;
}

Item only_item(const std::string& elements) {
  return read_feed("<rss><channel><item>" + elements + "</item></channel></rss>").value().items.at(0);
}

std::string refusal(std::string_view bytes) {
  const auto feed = read_feed(bytes);
  return feed ? "accepted" : feed.error().message;
}

TEST(Feed, ReadsEveryFieldOfACleanFeed) {
  const Feed feed = read_feed(fixture("clean.xml")).value();
  EXPECT_EQ(feed.title, "Harbour tracker");
  ASSERT_EQ(feed.items.size(), 2);
  const Item& item = feed.items[0];
  EXPECT_EQ(item.title, "Café Señal & Sons S01E02 1080p");
  EXPECT_EQ(item.guid, "harbour-102");
  EXPECT_EQ(item.download_url, "https://tracker.example/get?id=102&copy=1");
  EXPECT_EQ(item.link, "https://tracker.example/view/102");
  EXPECT_EQ(item.size, 1610612736);
  EXPECT_EQ(format_rfc3339(*item.published), "2026-03-03T11:00:00Z");
  EXPECT_EQ(item.attributes, (Fields{{"size", "1610612736"}, {"category", "5000"}, {"category", "5040"}}));
  EXPECT_EQ(feed.items[1].size, 734003200);
}

TEST(Feed, DirtyCopiesReadLikeTheCleanFile) {
  const std::string clean = fixture("clean.xml");
  const std::map<std::string, std::string> copies{
      {"byte-order mark", "\ufeff" + clean},
      {"mark outranks declaration", "\ufeff" + clean_with({{"UTF-8", "windows-1251"}})},
      {"blank lines", "\r\n\n  " + clean},
      {"warning before", "<br>\n<b>Warning</b>: 1 < 2 in <i>rss.php" + clean_in_latin1("encoding='ISO-8859-1'")},
      {"junk after", clean + "<br>served in 3 ms <p"},
      {"legacy charset", clean_in_latin1("encoding = \"windows-1252\"")},
      {"UTF-16 with a mark", "\xff\xfe" + clean_in_utf16(false)},
      {"UTF-16 without", clean_in_utf16(true)},
      {"UTF-16 in name only", clean_with({{"UTF-8", "utf-16"}})},
      {"HTML entities", clean_with({{"é", "&eacute;"}, {"ñ", "&#xF1;"}, {"Q", "&#81;"}})},
      {"bare ampersands", clean_with({{"&amp;", "&"}})},
      {"control characters", clean_with({{"Sons", std::string_view("S\0o\x0bn&#1;s&#0;\uffff&#xD800;", 25)}})},
      {"CDATA mixed with text", clean_with({{"Señal &amp; Sons", "<![CDATA[Señal &]]> <![CDATA[So]]><!-- -->ns"}})},
      {"undeclared prefix", clean_with({{"xmlns:torznab", "xmlns:other"}})},
      {"renamed prefix", clean_with({{"torznab", "ns1"}})},
      {"letter case", clean_with({{"size>", "Size>"}, {"pubDate", "pubdate"}, {"\"size\"", "\"SIZE\""}})},
      {"size with a unit", clean_with({{"734003200", "700 MiB"}})},
      {"relative links", clean_with({{"https://tracker.example/view", "../view"}, {"https://tracker.example/", "/"}})},
      {"padding", clean_with({{"<title>", "<title>\r\n  "}, {"url=\"", "url=\" "}})},
      {"external DTD", clean_with({{"<rss", "<!DOCTYPE rss SYSTEM \"rss.dtd\"><rss"}})}};
  for (const auto& [quirk, bytes] : copies) {
    const auto feed = read_feed(bytes, {.url = "https://tracker.example/feeds/all"});
    ASSERT_TRUE(feed) << quirk << ": " << feed.error().message;
    EXPECT_EQ(feed->items, read_feed(clean)->items) << quirk;
    EXPECT_FALSE(feed->declares_entities) << quirk;
  }
}

TEST(Feed, TheHeaderNamesTheCharsetOnlyWhenTheDocumentDoesNot) {
  const Origin latin{.content_type = "text/xml; Charset=\"iso-8859-1\""};
  EXPECT_THAT(read_feed(clean_in_latin1(""), latin)->items[0].title, HasSubstr("Café"));
  EXPECT_THAT(read_feed(fixture("clean.xml"), latin)->items[0].title, HasSubstr("Café"));
  EXPECT_THAT(read_feed(clean_in_latin1(""))->items[0].title, HasSubstr("Caf\ufffd"));
}

TEST(Feed, TextThatOnlyLooksLikeMarkupStaysText) {
  EXPECT_EQ(only_item("<title>I <3 R&D; it&#146;s &amp;amp; <![CDATA[&lt; <3]]></title>").title,
            "I <3 R&D; it’s &amp; &lt; <3");
}

TEST(Feed, ChoosesTheDownloadInTheDocumentedOrder) {
  const std::pair<std::string, std::string> worst_first[] = {
      {"<enclosure url='http://h/p.png'/>", "http://h/p.png"},
      {"<link>http://h/page</link>", "http://h/page"},
      {"<media:content url='http://h/a.ogg' type='audio/ogg'/>", "http://h/a.ogg"},
      {"<torrent><magnetURI>magnet:?xt=1</magnetURI></torrent>", "magnet:?xt=1"},
      {"<enclosure url='http://h/n' type='application/x-nzb'/>", "http://h/n"},
      {"<link>magnet:?xt=2</link>", "magnet:?xt=2"},
      {"<enclosure url='http://h/t' type='application/x-bittorrent'/>", "http://h/t"}};
  std::string elements;
  for (const auto& [element, url] : worst_first) {
    const Item item = only_item(elements += element);
    EXPECT_EQ(item.download_url, url);
    EXPECT_EQ(item.guid, url);
    EXPECT_FALSE(item.has_guid);
  }
  EXPECT_EQ(only_item(elements).nzb_url, "http://h/n");
  EXPECT_EQ(only_item("<title>Only a title</title><guid> </guid>").guid, "Only a title");
  EXPECT_EQ(only_item("<link>http://h/t</link><enclosure url='http://h/p' type='image/png' length='9'/>").size, 0);
}

TEST(Feed, KeepsOnlyAWholeInfoHash) {
  EXPECT_EQ(only_item("<id>1</id><n:infoHash>" + std::string(40, 'A') + "</n:infoHash>").info_hash,
            std::string(40, 'a'));
  EXPECT_EQ(only_item("<id>1</id><t:attr name='infohash' value='abc'/>").info_hash, "");
}

TEST(Feed, ReadsAtom) {
  const Feed feed = read_feed(fixture("atom-enclosure.xml")).value();
  const Item& item = feed.items.at(0);
  EXPECT_EQ(feed.language, "de");
  EXPECT_EQ(item.title, "Größe & Maß 2.1");
  EXPECT_EQ(item.link, "https://builds.example/nightly/21.html");
  EXPECT_EQ(item.download_url, "https://builds.example/files/21.tar.gz");
  EXPECT_EQ(format_rfc3339(*item.published), "2026-03-04T09:00:00Z");
  EXPECT_EQ(std::tie(item.author, item.category, item.description), std::tuple("Build robot", "tools", "Two fixes"));
}

TEST(Feed, ReadsAPodcast) {
  const Feed feed = read_feed(fixture("podcast-renamed-prefix.xml")).value();
  const Item& item = feed.items.at(0);
  EXPECT_EQ(std::tie(feed.title, feed.language), std::tuple("Tide tables", "en-GB"));
  EXPECT_EQ(item.title, "7: Neap tides – a primer");
  EXPECT_EQ(std::tie(item.download_url, item.media_type), std::tuple("https://radio.example/7.mp3", "audio/mpeg"));
  EXPECT_EQ(item.image, "https://radio.example/7.jpg");
  EXPECT_EQ(std::tie(item.size, item.season, item.episode, item.duration), std::tuple(31000000, 2, 7, 3723s));
}

TEST(Feed, ReadsRss1) {
  const Item item = read_feed(fixture("rss-1.0-items-beside-channel.xml"))->items.at(0);
  EXPECT_EQ(std::tie(item.guid, item.author), std::tuple("https://mirror.example/9.torrent", "Release team"));
  EXPECT_EQ(format_rfc3339(*item.published), "2026-02-01T10:00:00Z");
}

TEST(Feed, NeverExpandsADtd) {
  const Feed feed = read_feed(fixture("dtd-with-entities.xml")).value();
  EXPECT_EQ(feed.items.at(0).title, "Left &outer; alone");
  EXPECT_TRUE(feed.declares_entities);
}

TEST(Feed, ReadsCapsAndAllowances) {
  const auto caps = std::get<Caps>(read_document(fixture("caps-audio-spelling.xml")).value());
  EXPECT_EQ(caps.max_limit, 250);
  EXPECT_EQ(caps.searches,
            (std::map<std::string, Strings>{
                {"search", {"q"}}, {"tvsearch", {"q", "rid", "season", "ep"}}, {"music", {"q", "artist"}}}));
  EXPECT_EQ(caps.categories, (std::vector<Category>{{5000, "TV"}, {5040, "HD", 5000}}));
  const auto feed =
      read_feed("<rss><channel><n:response total='7'/><n:apilimits apiCurrent='4' apimax='5'/></channel></rss>");
  EXPECT_EQ(std::tie(feed->total, feed->hits.used, feed->hits.limit), std::tuple(7, 4, 5));
}

TEST(Feed, NamesWhatItGotInsteadOfAFeed) {
  EXPECT_THAT(refusal(""), HasSubstr("not XML: no element in the response"));
  EXPECT_THAT(refusal("{\"error\": 1}"), HasSubstr("not XML"));
  EXPECT_THAT(refusal(fixture("sign-in-page.html")), HasSubstr("not an RSS or Atom feed: an HTML page"));
  EXPECT_THAT(refusal(fixture("caps-audio-spelling.xml")), HasSubstr("capabilities"));
  EXPECT_THAT(refusal("<opml><body/></opml>"), HasSubstr("starts with <opml>"));
  EXPECT_THAT(refusal("<error code='100' description='Wrong > key'/>"), HasSubstr("error 100: Wrong > key"));
  EXPECT_THAT(refusal("<rss><channel><error code='500' description='Spent'/></channel></rss>"),
              HasSubstr("500: Spent"));
  EXPECT_THAT(refusal(clean_with({{"UTF-8", "martian"}})), HasSubstr("unknown charset, \"martian\""));
  EXPECT_THAT(refusal(clean_with({{"</size>", "</length>"}})), HasSubstr("broken at line 20"));
}

TEST(Feed, RefusesADocumentThatIsCutAnywhere) {
  const std::string clean(trim(fixture("clean.xml")));
  for (auto size = clean.find("<rss") + 4; size < clean.size(); ++size) {
    EXPECT_THAT(refusal(clean.substr(0, size)), HasSubstr("truncated")) << size;
  }
}

TEST(Feed, RefusesWhatIsPastItsLimitsAndSurvivesDeepNesting) {
  const auto repeat = [](const char* text) { return replace_all(std::string(max_items + 1, 'x'), "x", text); };
  EXPECT_THAT(refusal(std::string(max_document_bytes + 1, ' ')), HasSubstr("is larger than"));
  EXPECT_THAT(refusal("<rss>" + repeat("<item/>") + "</rss>"), HasSubstr("more than 100000 items"));
  EXPECT_EQ(only_item("<title>" + repeat("<group>") + "deep" + repeat("</group>") + "</title>").title, "deep");
}

TEST(Feed, ReadsSizesAsPeopleWriteThem) {
  const std::pair<const char*, std::int64_t> sizes[] = {{"1.4 GiB", 1503238554},
                                                        {"1,4\u00a0Go", 1503238554},
                                                        {"700MB", 734003200},
                                                        {"1,023 KB", 1047552},
                                                        {"1.500 kb", 1536},
                                                        {"1,024.5 KiB", 1049088},
                                                        {"1.024,5 K", 1049088},
                                                        {"1,234,567", 1234567},
                                                        {"1.234.567 bytes", 1234567},
                                                        {"1 234 567", 1234567},
                                                        {"1234.0", 1234},
                                                        {"-1", 0},
                                                        {"1.2.3 MB", 0},
                                                        {"3 files", 0},
                                                        {"99999 PiB", 0},
                                                        {"", 0}};
  for (const auto& [text, bytes] : sizes) EXPECT_EQ(parse_size(text), bytes) << text;
}

}  // namespace
}  // namespace weir::feed
