#include "config/settings.hpp"

#include <gmock/gmock.h>

#include "base/secret.hpp"
#include "config/data_dir.hpp"
#include "support/files.hpp"

namespace weir::config {

TEST(Settings, FaultsNameFileLineAndKey) {
  const Fields rows{
      {"[rss]\nmax_article = 3", "w.toml:2: rss.max_article is not a known key"},
      {"[rss]\n\nenabled = \"yes\"", "w.toml:3: rss.enabled must be true or false"},
      {"[rs]", "w.toml:1: rs is not a known key"},
      {"[engines.fast]", "w.toml:1: engines.fast is not a known key"},
      {"[engines.race]\nclients = [\"x\"]", "w.toml:2: engines.race.clients names \"x\""},
      {"[engines.race]\nproxy = \"127.0.0.1:1080\"", "w.toml:2: engines.race.proxy must be an http://"},
      {"[sites.\"https://t.example\"]", "w.toml:1: sites.https://t.example must be a host name"},
      {"[sites.a]\ncookie = \"a=b\\nX: y\"", "w.toml:2: sites.a.cookie must be one line"},
      {"[daemon]\nlisten = \"8199\"", "w.toml:2: daemon.listen must be HOST:PORT"},
      {"[rss\n", "w.toml:1: "},
      {"\"a\\nb\" = 1", "w.toml:1: a b is not a known key"},
      {join(Strings(300'000, "a"), ".") + " = 1", "w.toml: has more than 30000 dots"},
  };
  for (const auto& [text, message] : rows) {
    const auto settings = parse_settings(text, "w.toml");
    ASSERT_FALSE(settings) << text;
    EXPECT_THAT(settings.error().message, testing::StartsWith(message));
  }
}

TEST(Settings, RssValuesAreBroughtWithinBounds) {
  const auto low = parse_settings("[rss]\nmax_articles = 0\nrefresh_minutes = 4", "").value();
  EXPECT_EQ(low.rss.max_articles, 1);
  EXPECT_EQ(low.rss.refresh, 5min);
  EXPECT_EQ(parse_settings("rss.max_articles = 10001", "")->rss.max_articles, 10000);
}

TEST(Settings, SecretsAreMaskedFromThenOn) {
  ASSERT_TRUE(
      parse_settings("[sites.a]\ncookie = 'uid=1; pass=crumbly'\n[engines.race]\nproxy = 'http://u:tunnelled@p'", ""));
  EXPECT_EQ(mask("crumbly tunnelled"), "*** ***");
}

TEST(Settings, AFileSavedOnWindowsReadsTheSame) {
  const test::TempDir folder;
  std::string utf16 = "\xff\xfe";
  for (const char c : std::string("[rss]\r\nmax_articles = 7\r\n")) utf16 += std::string{c, '\0'};
  EXPECT_EQ(load_settings(folder.write("weir.toml", utf16), true).value().rss.max_articles, 7);
}

TEST(DataDir, AdmitsOneDaemon) {
  const test::TempDir folder;
  const DataDir data{folder.path() / "new"};
  const auto first = data.lock();
  ASSERT_TRUE(first);
  EXPECT_THAT(data.lock().error().message, testing::HasSubstr("already running"));
}

}  // namespace weir::config
