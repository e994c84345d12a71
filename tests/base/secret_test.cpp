#include "base/secret.hpp"

#include <gmock/gmock.h>

namespace weir {

TEST(MaskUrl, HidesQueryCredentialsAndFragment) {
  EXPECT_EQ(mask_url("https://me:pw@t.example/rss?passkey=abc#x"), "https://t.example/rss?***");
  EXPECT_EQ(mask_url("https://me:p/w?x@t.example/rss"), "https://t.example/rss");
  EXPECT_EQ(mask_url("http://t.example:81/get/1.nzb&i=1&r=key"), "http://t.example:81/get/1.nzb?***");
  EXPECT_EQ(mask_url("http://t.example/@someone/feed"), "http://t.example/@someone/feed");
}

TEST(MaskUrl, HidesSegmentsOfSixteenWithADigit) {
  EXPECT_EQ(mask_url("http://t.example/abcdefghijklmno1/rss"), "http://t.example/***/rss");
  EXPECT_EQ(mask_url("http://t.example/abcdefghijklmn1/rss"), "http://t.example/abcdefghijklmn1/rss");
  EXPECT_EQ(mask_url("http://t.example/abcdefghijklmnop/rss"), "http://t.example/abcdefghijklmnop/rss");
  EXPECT_EQ(mask_url("http://t.example/dl/123.abcdefghijklmno1"), "http://t.example/dl/***");
}

TEST(MaskUrl, ReducesAMagnetToItsTopic) {
  EXPECT_EQ(mask_url("magnet:?dn=x&xt=urn:btih:abc&tr=http://t.example/key"), "magnet:?xt=urn:btih:abc");
}

TEST(Mask, MasksAddressesInsideASentenceAndIsStable) {
  const auto masked = mask("cannot reach (http://t.example/a?k=1): try \"http://u:p@t.example/\".");
  EXPECT_EQ(masked, "cannot reach (http://t.example/a?***): try \"http://t.example/\".");
  EXPECT_EQ(mask(masked), masked);
}

TEST(Mask, HidesRegisteredValuesWhereverTheyStand) {
  register_secret("open sesame");
  register_secret("Key/With+Signs");
  EXPECT_EQ(mask("Key%2FWith%2BSigns Key%2fWith%2bSigns"), "*** ***");
  register_url_secrets("http://t.example/rss?cat=television&passkey=onlyletters");
  EXPECT_EQ(mask("said open sesame, open%20sesame"), "said ***, ***");
  EXPECT_EQ(mask_url("http://t.example/television/onlyletters/1"), "http://t.example/television/***/1");
}

TEST(Mask, HidesOverlappingValuesAsOne) {
  register_secret("first-shared");
  register_secret("shared-second");
  EXPECT_EQ(mask("a first-shared-second b first-sharedfirst-shared"), "a *** b ******");
}

}  // namespace weir
