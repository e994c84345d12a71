#include "clients/folder.hpp"

#include "support/files.hpp"

namespace weir::clients {

struct FolderTest : testing::Test {
  test::TempDir root;
  Folder folder{root.path()};

  Receipt deliver(const std::string& title, const std::string& bytes) {
    const Handover handover{.key = "k", .title = title, .payload = {.bytes = bytes}};
    return folder.prepare(handover).and_then([&] { return folder.add(handover); }).value();
  }
};

TEST_F(FolderTest, OverwritesNothingAndKnowsItsOwnFile) {
  EXPECT_EQ(deliver("a", "one"), Receipt::added);
  EXPECT_EQ(deliver("a.TORRENT", "two"), Receipt::added);
  EXPECT_EQ(deliver("a", "two"), Receipt::already_there);
  EXPECT_EQ(test::contents_of(root.path() / "a.torrent"), "one");
  EXPECT_EQ(test::contents_of(root.path() / "a (2).torrent"), "two");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(root.path()), {}), 2);
}

TEST_F(FolderTest, KnowsADeliveryAfterAWatcherTookTheFile) {
  const Handover handover{.key = "k", .title = "../a", .options = {.save_path = "tv"}};
  ASSERT_TRUE(folder.prepare(handover));
  EXPECT_EQ(folder.has(handover), false);
  ASSERT_TRUE(folder.add(handover));
  ASSERT_TRUE(std::filesystem::remove(root.path() / "tv" / "_a.torrent"));
  EXPECT_EQ(folder.has(handover), true);
}

}  // namespace weir::clients
