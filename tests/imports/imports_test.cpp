#include <gmock/gmock.h>

#include "imports/rule_changes.hpp"

namespace weir::imports {
namespace {

Fields paths_and_urls(const Tree& tree) {
  Fields found;
  for (const Feed& feed : tree.feeds) found.emplace_back(feed.path, feed.url);
  return found;
}

}  // namespace

TEST(Opml, IsReadAsReadersWriteIt) {
  const auto tree = read_opml(
      "<?xml version='1.0' encoding='windows-1251'?>\r\n<opml><body><outline title='\xd2\xc2'>"
      "<outline text='a\\b' xmlurl=' http://a/?x=1&y=2&amp;z '/><outline text='http://b/KEY' xmlUrl='http://b/KEY'/>"
      "</outline><outline text='a page' type='link' url='http://c/'/></body></opml>");
  EXPECT_EQ(tree.value().folders, Strings{"ТВ"});
  EXPECT_EQ(paths_and_urls(*tree), (Fields{{"ТВ\\a/b", "http://a/?x=1&y=2&z"}, {"ТВ\\", "http://b/KEY"}}));
}

TEST(Opml, KeepsFoldersAndOddNamesThroughAnExport) {
  const Tree tree{{"A", "A\\B", "Empty"}, {{.path = "A\\B\\<\"&'>", .url = "http://a/?x=1&y=\""}}};
  const Tree again = read_opml(write_opml(tree)).value();
  EXPECT_EQ(again.folders, tree.folders);
  EXPECT_EQ(paths_and_urls(again), paths_and_urls(tree));
}

TEST(Opml, RefusesWhatIsCutForeignOrTooDeep) {
  std::string deep = "<outline text='a'/>";
  for (int level = 0; level <= 30; ++level) deep = "<outline text='a'>" + deep + "</outline>";
  for (const std::string& text :
       Strings{"", "<rss/>", "<opml><body><outline xmlUrl='http://a/'/>", "<opml><body>" + deep + "</body></opml>"}) {
    EXPECT_FALSE(read_opml(text).has_value()) << text;
  }
}

TEST(Opml, NamesNoFeedAfterAnAddressHoweverBroken) {
  const auto tree = read_opml("<opml><body><outline text='HTTP://a b\\KEY' xmlUrl='u'/></body></opml>");
  EXPECT_EQ(paths_and_urls(tree.value()), (Fields{{"", "u"}}));
}

TEST(QbittorrentTree, ReadsAnIntervalHoweverTheNumberIsWritten) {
  EXPECT_EQ(read_feed(R"({"refreshInterval": 600.0})"_json).value().interval, 600s);
  EXPECT_EQ(read_feed(R"({"refreshInterval": 18446744073709551615})"_json).value().interval, Seconds(INT32_MAX));
}

TEST(Folders, OneWhosePathIsTooLongIsRefusedBeforeItsMembersRepeatIt) {
  for (const std::size_t length : {1000, 1025}) {
    const std::string name(length, 'a');
    EXPECT_EQ(
        read_opml("<opml><body><outline text='" + name + "'><outline xmlUrl='u'/></outline></body></opml>").has_value(),
        length == 1000);
    EXPECT_EQ(read_tree({{name, {{"feed", "u"}}}}).has_value(), length == 1000);
  }
}

TEST(QbittorrentTree, TellsAFolderNamedUrlFromAFeed) {
  const auto tree = read_tree(R"({"TV": {"url": {"A": {"uid": "{1}", "url": "http://a/"}}}, "Old": "http://b/"})"_json);
  EXPECT_EQ(paths_and_urls(tree.value()), (Fields{{"Old", "http://b/"}, {"TV\\url\\A", "http://a/"}}));
}

TEST(AdoptedRule, SaysHowItsMeaningChanges) {
  enum class Fate { runs, off, refused };
  const std::vector<std::tuple<const char*, const char*, Fate>> cases{
      {R"("mustNotContain": "cam|")", "blank alternative", Fate::off},
      {R"("mustContain": "[Group] show")", "[abc] is plain text", Fate::runs},
      {R"("mustContain": "[Group")", "unclosed [", Fate::off},
      {R"("mustContain": "a\\.b|c")", "backslash is plain", Fate::runs},
      {R"("mustContain": "a\u3000b")", "ideographic", Fate::runs},
      {R"("useRegex": true, "mustContain": "[")", "not a valid regular", Fate::refused},
      {R"("useRegex": true, "mustNotContain": "[")", "excluded nothing", Fate::runs},
      {R"("useRegex": true, "mustContain": "\\bдом")", "Unicode", Fate::runs},
      {R"("episodeFilter": "S01E01-S01E10")", "not of the form", Fate::off},
      {R"("episodeFilter": "1x2")", "closing ;", Fate::off},
      {R"("episodeFilter": "soon")", "not a valid episode filter", Fate::refused},
      {R"("episodeFilter": "0x1;3-5;")", "compare as numbers", Fate::runs},
      {R"("smartFilter": true)", "REPACK", Fate::runs},
      {R"("ignoreDays": 2)", "ignoreDays", Fate::runs},
      {R"("torrentContentLayout": "NoSubfolder", "torrentParams": {"ratio_limit": 1.5, "upload_limit": -1})",
       "layout, ratio_limit", Fate::runs}};
  for (const auto& [fields, change, fate] : cases) {
    const auto adopted = adopt_rule(nlohmann::json::parse(fmt::format("{{{}}}", fields)), {});
    EXPECT_THAT(adopted.changes, testing::Contains(testing::HasSubstr(change))) << fields;
    EXPECT_EQ(adopted.document.is_null()                ? Fate::refused
              : adopted.document.value("enabled", true) ? Fate::runs
                                                        : Fate::off,
              fate)
        << fields;
  }
  EXPECT_THAT(adopt_rule(R"({"mustContain": "show 1080p|", "mustNotContain": "c?m"})"_json, {}).changes,
              testing::IsEmpty());
}

}  // namespace weir::imports
