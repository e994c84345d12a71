#include "http/auth.hpp"

#include <gtest/gtest.h>

#include "support/manual_clock.hpp"

namespace weir::http {

struct AuthTest : testing::Test {
  test::ManualClock clock;
  Auth auth{"the-key", clock};
  std::string cookie = split_list(auth.open_session(), ";").front();

  Auth::Access post_with(Fields headers) {
    headers.insert(headers.end(), {{"Cookie", "theme=dark; " + cookie}, {"Host", "weir.example:8199"}});
    return auth.check({.method = "POST", .headers = headers});
  }
};

TEST_F(AuthTest, ASessionLastsAnIdleHour) {
  clock.advance(1h);
  EXPECT_EQ(post_with({}), Auth::Access::granted);
  clock.advance(1h + 1s);
  EXPECT_EQ(post_with({}), Auth::Access::no_credentials);
}

TEST_F(AuthTest, OnlyItsOwnPagesWriteWithACookie) {
  EXPECT_EQ(post_with({{"Origin", "http://weir.example:8199"}}), Auth::Access::granted);
  EXPECT_EQ(post_with({{"Origin", "http://weir.example:8080"}}), Auth::Access::cross_site);
  EXPECT_EQ(post_with({{"Origin", "null"}}), Auth::Access::cross_site);
  EXPECT_EQ(post_with({{"Referer", "http://other.example/page"}}), Auth::Access::cross_site);
  EXPECT_EQ(post_with({{"Sec-Fetch-Site", "same-site"}}), Auth::Access::cross_site);
}

TEST_F(AuthTest, FiveFailuresLockOutThatAddressForAWhile) {
  for (int i = 0; i < 5; ++i) EXPECT_EQ(auth.log_in("a", "guess"), Auth::Login::wrong_password);
  EXPECT_EQ(auth.log_in("a", "the-key"), Auth::Login::locked_out);
  EXPECT_EQ(auth.log_in("b", "the-key"), Auth::Login::accepted);
  clock.advance(15min);
  EXPECT_EQ(auth.log_in("a", "the-key"), Auth::Login::accepted);
}

}  // namespace weir::http
