#include <gmock/gmock.h>

#include "base/json_reader.hpp"
#include "subscription/indexer_items.hpp"
#include "subscription/site_rule.hpp"
#include "subscription/tool_output.hpp"

namespace weir::subscription {
namespace {

Strings links_of(const std::vector<Candidate>& candidates) {
  Strings links;
  for (const Candidate& candidate : candidates) links.push_back(candidate.entry.download_url);
  return links;
}

std::vector<Candidate> pages_in(const std::string& html) {
  static const SiteRule rule = SiteRule::read(R"({"id": "a", "name": "A", "match": {"hosts": ["a.example"]},
      "dead": ["Old.Example"], "steps": [{"kind": "fetch", "into": "links"}]})"_json)
                                   .value();
  return read_listing(html, "http://a.example/", {rule}, false);
}

std::string tag_with_attributes(int count) {
  std::string tag = "<p";
  for (int number = 0; number < count; ++number) tag += fmt::format(" a{}='>'", number);
  return tag + ">";
}

TEST(Listing, AFormerHostIsKnownInAnyLetterCase) {
  EXPECT_EQ(links_of(pages_in("<a href='http://old.example/1'>")), Strings{"http://a.example/1"});
}

TEST(Listing, EndsAtATagWithHundredsOfAttributes) {
  EXPECT_EQ(pages_in("<a href=/1></a>" + tag_with_attributes(300) + "<a href=/2></a>").size(), 2);
  EXPECT_EQ(pages_in("<a href=/1></a>" + tag_with_attributes(500'000) + "<a href=/2></a>").size(), 1);
}

TEST(Listing, IsReadTheSameWhereverItsPiecesEnd) {
  std::string html;
  for (int number = 0; number < 200; ++number) {
    html +=
        fmt::format("<script>a = '{}<a href=/no>'</script><!--{}--><img src='{}'><a href=/{}>灯籠 &amp; é</a>",
                    std::string(number * 37, 'x'), std::string(number * 5, 'x'), std::string(number * 29, 'x'), number);
  }
  for (int shift = 0; shift < 40; ++shift) {
    const auto pages = pages_in(std::string(shift, 'x') + html);
    ASSERT_EQ(pages.size(), 200) << shift;
    for (int number = 0; number < 200; ++number) {
      ASSERT_EQ(pages[number].entry.download_url, fmt::format("http://a.example/{}", number)) << shift;
      ASSERT_EQ(pages[number].entry.title, "灯籠 & é") << shift;
    }
  }
}

TEST(IndexerItems, TheKeyLeavesTheCategoriesAndTheMediaTypeToo) {
  const auto candidate =
      indexer_candidate({.attributes = {{"category", "a-harbour"}}, .media_type = "a/b; key=harbour"}, "harbour");
  EXPECT_EQ(candidate.categories, Strings{"a-rdownloader-indexer-key"});
  EXPECT_EQ(candidate.entry.media_type, "a/b; key=rdownloader-indexer-key");
}

TEST(IndexerItems, TheKeyIsFoundHoweverItIsEncoded) {
  for (const std::string spelling : {"ab/cd+e", "ab%2Fcd%2Be", "ab%2fcd%2be", "%61b/cd%2Be"}) {
    EXPECT_EQ(without_key("?r=" + spelling + "&a", "ab/cd+e"), "?r=rdownloader-indexer-key&a") << spelling;
  }
  EXPECT_EQ(without_key("ab%2Fcd%2", "ab/cd+e"), "ab%2Fcd%2");
  EXPECT_EQ(without_key("key=key", "key"), "key=rdownloader-indexer-key");
}

TEST(TitleFilters, AreNoLongerThanARulesPatterns) {
  EXPECT_TRUE(Judge::compile({.filters = {.title_excludes = {std::string(65'536, 'a')}}}));
  EXPECT_FALSE(Judge::compile({.filters = {.title_excludes = {std::string(65'537, 'a')}}}));
}

TEST(ToolOutput, GivesItsLinksAndNothingElse) {
  EXPECT_EQ(links_of(read_script_output("Fetching…\r\nhttps://a.example/1\r\nfile:///etc/a\r\ndavs://a.example/2")),
            (Strings{"https://a.example/1", "davs://a.example/2"}));
  const auto videos = read_media_listing(R"({"entries": [{"entries": [null, {"url": "https://a.example/1"},
      {"url": "https://a.example/2", "title": "[Private video]"}, {"url": "file:///etc/a"}]}]})");
  EXPECT_EQ(links_of(videos.value()), Strings{"https://a.example/1"});
}

}  // namespace
}  // namespace weir::subscription
