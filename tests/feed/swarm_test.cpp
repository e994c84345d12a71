#include <gtest/gtest.h>

#include "feed/feed.hpp"

namespace weir::feed {
namespace {

Item item_with(const std::string& xml) {
  return read_feed("<rss><channel><item>" + xml + "</item></channel></rss>").value().items.at(0);
}

TEST(Swarm, Seeders) {
  for (const char* xml : {R"(<torznab:attr name="seeders" value="7"/>)", "<nyaa:seeders>7</nyaa:seeders>",
                          "<torrent><seeds>7</seeds></torrent>", "<description>Size: 1 GB Seeders: 7</description>"}) {
    EXPECT_EQ(item_with(xml).seeders, 7) << xml;
  }
  EXPECT_EQ(item_with("<seeders>-1</seeders>").seeders, std::nullopt);
}

TEST(Swarm, Freeleech) {
  for (const char* xml :
       {R"(<torznab:attr name="downloadvolumefactor" value="0.0"/>)", R"(<attr name="tag" value="FreeLeech"/>)",
        "<freeleech>true</freeleech>", "<title>Moor [FL]</title>", "<description>Freeleech: Yes</description>"}) {
    EXPECT_TRUE(item_with(xml).freeleech) << xml;
  }
  for (const char* xml :
       {R"(<title>Freeleech</title><attr name="downloadvolumefactor" value="0.5"/>)", "<freeleech>0</freeleech>",
        "<title>Moor 50% Freeleech</title>", "<description>Freeleech: No</description>", "<title>Moor</title>"}) {
    EXPECT_FALSE(item_with(xml).freeleech) << xml;
  }
}

}  // namespace
}  // namespace weir::feed
