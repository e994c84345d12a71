#include "subscription/releases.hpp"

#include <gmock/gmock.h>

namespace weir::subscription {
namespace {

TEST(Repositories, ThePublicForgesAreFoundFromTheAddress) {
  for (const auto& [address, api] :
       Fields{{"https://github.com/owner/name", "https://api.github.com/repos/owner/name"},
              {"http://WWW.GitHub.com/owner/name.git/?tab=readme#top", "https://api.github.com/repos/owner/name"},
              {"https://gitlab.com/a/b/c/-/releases", "https://gitlab.com/api/v4/projects/a%2Fb%2Fc"}}) {
    const std::string found = find_repository(address, std::nullopt).value().releases_url;
    EXPECT_EQ(found.substr(0, found.find('?')), api + "/releases");
  }
  EXPECT_FALSE(find_repository("https://github.com.example.org/owner/name", std::nullopt));
}

TEST(Repositories, AChecksumListIsReadAsPeopleSaveIt) {
  const std::string digest(64, 'a');
  for (const std::string& list :
       {digest + "  my tool.zip", "\xef\xbb\xbf" + std::string(64, 'A') + " *./dist/my tool.zip\r\n",
        "# sums\n" + std::string(64, 'b') + "  not-my tool.zip\nSHA256 (my tool.zip) = " + digest,
        "SHA2-256(my tool.zip)= " + digest}) {
    EXPECT_EQ(find_checksum(list, "my tool.zip", false), digest) << list;
  }
  EXPECT_EQ(find_checksum(digest, "my tool.zip", true), digest);
  EXPECT_EQ(find_checksum(digest, "my tool.zip", false), "");
  EXPECT_EQ(find_checksum(digest + digest + "  my tool.zip", "my tool.zip", false), "");
}

TEST(Repositories, WhatEachFileRepeatsIsBounded) {
  const auto read = [](const std::string& tag, const std::string& assets) {
    return read_releases(fmt::format(R"([{{"id":1,"tag_name":"{}","assets":[{}]}}])", tag, assets), Forge::github, {},
                         false);
  };
  EXPECT_THAT(read(std::string(1025, 'v'), "{}").error().message, testing::HasSubstr("1024 bytes"));
  EXPECT_THAT(read("v1", join(Strings(32'001, "{}"), ",")).error().message, testing::HasSubstr("32000 files"));
  const auto with_list_at = [&](const std::string& url) {
    const auto list = read("v1", R"({"name":"a.zip","size":-1},{"name":"SHA256SUMS","url":")" + url + "\"}");
    return list.value().files.at(0).entry;
  };
  EXPECT_EQ(with_list_at("u").attributes, (Fields{{"release", "v1"}, {"checksum_lists", "u"}}));
  EXPECT_EQ(with_list_at(std::string(2001, 'u')).attributes, (Fields{{"release", "v1"}}));
  EXPECT_EQ(with_list_at("u").size, 0);
}

}  // namespace
}  // namespace weir::subscription
