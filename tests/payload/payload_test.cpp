#include "payload/payload.hpp"

#include <gmock/gmock.h>

#include "base/crypto.hpp"
#include "base/secret.hpp"
#include "payload/bencode.hpp"
#include "payload/nzb_password.hpp"

namespace weir::payload {
namespace {

using testing::HasSubstr;

const std::string pieces = "12:piece lengthi16384e6:pieces20:" + std::string(20, 'p');
const std::string v1_info = "d6:lengthi7e4:name5:a.mkv" + pieces + "e";
const std::string file_tree = "9:file treed5:a.mkvd0:d6:lengthi7eeee";
const std::string nzb = R"(<?xml version="1.0" encoding="iso-8859-1"?>
<!DOCTYPE nzb PUBLIC "-//newzBin//DTD NZB 1.1//EN" "nzb-1.1.dtd">
<nzb><head><meta type="title">Caf)"
                        "\xE9"
                        R"(</meta></head><file subject="a"><segments>
<segment bytes="5" number="1">a@b</segment><segment bytes="6" number="2">c@d</segment></segments></file></nzb>)";

std::string torrent_of(const std::string& info) { return "d4:info" + info + "e"; }

std::string refusal(std::string_view bytes) {
  const auto payload = read_file(bytes);
  return payload ? "accepted" : payload.error().message;
}

TEST(Torrent, Version1) {
  const Payload payload = read_file(torrent_of(v1_info)).value();
  EXPECT_EQ(payload.info_hash, to_hex(sha1(v1_info)));
  EXPECT_EQ(std::tie(payload.name, payload.size, payload.single_file, payload.v2_hash),
            std::tuple("a.mkv", 7, true, ""));
}

TEST(Torrent, Version2IsKnownByTheStartOfItsHash) {
  const std::string info = "d" + file_tree + "12:meta versioni2e4:name5:a.mkv12:piece lengthi16384ee";
  const Payload payload = read_file(torrent_of(info)).value();
  EXPECT_EQ(payload.info_hash, to_hex(sha256(info)).substr(0, 40));
  EXPECT_EQ(std::tie(payload.size, payload.single_file), std::tuple(7, true));
}

TEST(Torrent, HybridHasBothHashesAndPaddingIsNoContent) {
  const std::string info =
      "d" + file_tree + "5:filesld6:lengthi7eed4:attr1:p6:lengthi99eee12:meta versioni2e" + pieces + "e";
  const Payload payload = read_file(torrent_of(info)).value();
  EXPECT_EQ(payload.info_hash, to_hex(sha1(info)));
  EXPECT_EQ(payload.v2_hash, to_hex(sha256(info)).substr(0, 40));
  EXPECT_EQ(std::tie(payload.size, payload.single_file), std::tuple(7, false));
}

TEST(Torrent, WhatAScriptPrintsAroundItIsDropped) {
  EXPECT_EQ(read_file("\xEF\xBB\xBF\r\n" + torrent_of(v1_info) + "\n<!-- 3 ms -->").value().bytes, torrent_of(v1_info));
}

TEST(Payload, EveryTruncationIsRefused) {
  for (const std::string& whole : {torrent_of(v1_info), nzb}) {
    for (std::size_t size = 0; size < whole.size(); ++size) EXPECT_FALSE(read_file(whole.substr(0, size))) << size;
  }
}

TEST(Payload, ARefusalSaysWhatCameBack) {
  EXPECT_EQ(refusal("<!DOCTYPE html><html><form>"), "is not a torrent or an NZB: an HTML page came back");
  EXPECT_THAT(refusal(" \n"), HasSubstr("an empty answer"));
  EXPECT_THAT(refusal(R"(<error code="429" description="Limit reached"/>)"), HasSubstr("Limit reached"));
  EXPECT_THAT(refusal("d14:failure reason6:bannede"), HasSubstr("banned"));
  EXPECT_THAT(refusal("d4:infod4:name1:aee"), HasSubstr("lists no files"));
  EXPECT_THAT(refusal("<nzb></nzb>"), HasSubstr("lists no articles"));
  EXPECT_THAT(refusal("<rss/>"), HasSubstr("root \"rss\""));
  EXPECT_THAT(refusal("download\nlimit"), HasSubstr("the text \"download limit\""));
  EXPECT_THAT(refusal("\x89PNG"), HasSubstr("binary data"));
}

TEST(Payload, AQuotedAnswerHoldsNoPartOfASecret) {
  register_secret("echoed-passkey-123");
  EXPECT_THAT(refusal(std::string(110, 'x') + " echoed-passkey-123"), testing::Not(HasSubstr("echoed")));
}

TEST(Bencode, RefusesMalformedValues) {
  for (const char* bytes : {"", "e", "ie", "i1x2e", "i99999999999999999999e", "-1:a", "5:abc", "di1ei2ee", "d1:ae",
                            "18446744073709551615:a"}) {
    EXPECT_FALSE(Bencode::parse(bytes)) << bytes;
  }
}

TEST(Bencode, KeepsToItsLimits) {
  EXPECT_TRUE(Bencode::parse(std::string(100, 'l') + std::string(100, 'e')));
  EXPECT_THAT(Bencode::parse(std::string(101, 'l') + std::string(101, 'e')).error().message, HasSubstr("100 deep"));
  EXPECT_TRUE(Bencode::parse("l0:0:e", {.values = 3}));
  EXPECT_THAT(Bencode::parse("l0:0:0:e", {.values = 3}).error().message, HasSubstr("3 values"));
}

TEST(Nzb, HasANameAndASize) {
  const Payload payload = read_file(nzb).value();
  EXPECT_EQ(std::tie(payload.kind, payload.name, payload.size, payload.bytes), std::tuple(Kind::nzb, "Café", 11, nzb));
}

TEST(Magnet, EverySpellingGivesOneHash) {
  for (const char* link : {"magnet:?xt=urn:btih:A98747C3E601C052712398B866DA16F3A649B90C",
                           "magnet:?dn=a&xt=urn:btih:VGDUPQ7GAHAFE4JDTC4GNWQW6OTETOIM",
                           " MAGNET:?xt.1=urn%3Abtih%3Avgdupq7gahafe4jdtc4gnwqw6otetoim\n"}) {
    EXPECT_EQ(read_magnet(link).value().info_hash, "a98747c3e601c052712398b866da16f3a649b90c") << link;
  }
}

TEST(Magnet, Version2AndHybrid) {
  const std::string v2 = "magnet:?xt=urn:btmh:1220" + std::string(64, 'b');
  EXPECT_EQ(read_magnet(v2).value().info_hash, std::string(40, 'b'));
  const Payload hybrid = read_magnet(v2 + "&xt=urn:btih:" + std::string(40, 'a') + "&dn=A+b%21&xl=9").value();
  EXPECT_EQ(std::tie(hybrid.info_hash, hybrid.v2_hash, hybrid.name, hybrid.size),
            std::tuple(std::string(40, 'a'), std::string(40, 'b'), "A b!", 9));
}

TEST(Magnet, StaysOneLine) {
  const std::string start = "magnet:?xt=urn:btih:" + std::string(40, 'a');
  EXPECT_EQ(read_magnet(start + "&dn=é\nhttp://x/").value().bytes, start + "&dn=é%0Ahttp://x/");
}

TEST(Magnet, NeedsAHash) {
  for (const char* link : {"magnet:?dn=a", "magnet:?xt=urn:btih:abc", "magnet:?xt=urn:btmh:1220", "http://a/"}) {
    EXPECT_FALSE(read_magnet(link)) << link;
  }
}

TEST(NzbPassword, LeavesValidXmlWhateverTheCharsetWas) {
  const std::string nzb =
      with_password("<?xml version='1.0' encoding='windows-1252'?><nzb><file subject='\xe9\x80'/></nzb>", "ü");
  EXPECT_EQ(nzb, R"(<?xml version="1.0"?><nzb><head><meta type="password">ü</meta></head><file subject="é€"/></nzb>)");
}

}  // namespace
}  // namespace weir::payload
