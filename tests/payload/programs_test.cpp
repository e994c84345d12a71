#include <gtest/gtest.h>

#include "payload/payload.hpp"

namespace weir::payload {
namespace {

// The same files as a version 1 and a version 2 torrent, which must agree.
std::string program_among(const std::vector<std::pair<std::string, int>>& files) {
  std::string list, tree;
  for (const auto& [name, bytes] : files) {
    list += fmt::format("d6:lengthi{}e4:pathl1:d{}:{}ee", bytes, name.size(), name);
    tree += fmt::format("{}:{}d0:d6:lengthi{}eee", name.size(), name, bytes);
  }
  std::string program = read_file("d4:infod5:filesl" + list + "e4:name1:n6:pieces0:ee").value().program;
  EXPECT_EQ(read_file("d4:infod9:file treed" + tree + "e12:meta versioni2e4:name1:nee").value().program, program);
  return program;
}

TEST(Programs, AreFoundInPlaceOfAVideo) {
  EXPECT_EQ(program_among({{"Moor.EXE", 900}}), "Moor.EXE");
  EXPECT_EQ(program_among({{"Moor.scr. ", 900}}), "Moor.scr.");
  EXPECT_EQ(program_among({{"play.lnk", 1}, {"data.bin", 900}, {"sample.mkv", 50}}), "play.lnk");
  EXPECT_EQ(program_among({{"Moor.mkv.lnk", 1}, {"padding.mkv", 900}}), "Moor.mkv.lnk");
  EXPECT_EQ(read_magnet("magnet:?dn=Moor.mkv.exe&xt=urn:btih:" + std::string(40, 'a'))->program, "Moor.mkv.exe");
}

TEST(Programs, ATrackersSmallFileBesideAVideoIsNone) {
  EXPECT_EQ(program_among({{"Moor.mkv", 900}, {"DO_NOT_MIRROR.exe", 99}}), "");
  EXPECT_EQ(program_among({{"moor.rar", 900}, {"site.lnk", 9}}), "");
  EXPECT_EQ(program_among({{"Moor.exe.mkv", 900}, {"From example.com", 9}}), "");
}

}  // namespace
}  // namespace weir::payload
