#include "base/text.hpp"

#include <gtest/gtest.h>

#include "base/url.hpp"

namespace weir {

TEST(FileName, StaysOneVisibleSegment) {
  EXPECT_EQ(file_name_for("../../etc/passwd"), "_.._etc_passwd");
  EXPECT_EQ(file_name_for(" .hidden: a\nb. "), "hidden_ a b");
  EXPECT_EQ(file_name_for(".."), "download");
}

TEST(FileName, IsCutBetweenCharacters) {
  std::string title = "x";
  for (int i = 0; i < 200; ++i) title += "é";
  EXPECT_EQ(file_name_for(title), title.substr(0, 199));
}

TEST(OneLine, DropsControlsAndMendsBadBytes) { EXPECT_EQ(one_line("a\x1b[1m\r\n\xff"), "a [1m  \uFFFD"); }

TEST(OneLine, IsLegalInXml) { EXPECT_EQ(one_line("a\uFFFEb\uFFFF"), "a b "); }

TEST(Url, EscapesWhatPeopleType) {
  EXPECT_EQ(parse_url("HTTP://T.example/a b/é?q=c d")->text, "http://T.example/a%20b/%C3%A9?q=c%20d");
  EXPECT_EQ(parse_url("https://[::1]/x")->origin(), "https://[::1]:443");
  EXPECT_EQ(resolve_link("../dl/1", "http://t.example/a/b/rss?k=1"), "http://t.example/a/dl/1");
  EXPECT_EQ(parse_url("http://%32130706433/")->host, "127.0.0.1");
  EXPECT_FALSE(is_http_url("http://"));
  EXPECT_FALSE(is_http_url("https://t%7F.example/"));
  EXPECT_FALSE(is_http_url("https://t%BD.example/"));
  EXPECT_TRUE(is_http_url("https://t%C3%A9.example/"));
  EXPECT_FALSE(is_http_url("file:///etc/passwd"));
}

TEST(Query, SurvivesARoundTrip) {
  const Fields fields{{"a b", "1+1=2&"}, {"empty", ""}, {"é", "%"}};
  EXPECT_EQ(decode_query(encode_query(fields)), fields);
  EXPECT_EQ(decode_query("a=x+y&&flag"), (Fields{{"a", "x y"}, {"flag", ""}}));
}

}  // namespace weir
