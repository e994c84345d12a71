#include "subscription/releases.hpp"

#include <gtest/gtest.h>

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

}  // namespace
}  // namespace weir::subscription
