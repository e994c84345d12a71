#include "net/local_address.hpp"

#include <gtest/gtest.h>

#include "base/url.hpp"

namespace weir::net {

TEST(LocalAddress, KnowsBothEdgesOfEachRange) {
  for (const char* host :
       {"0.0.0.0",       "10.0.0.0",   "10.255.255.255", "100.64.0.0",   "100.127.255.255",  "127.0.0.1",
        "169.254.0.1",   "172.16.0.0", "172.31.255.255", "192.168.0.0",  "224.0.0.1",        "::",
        "::1",           "fc00::1",    "fdff::1",        "fe80::1%eth0", "::ffff:127.0.0.1", "64:ff9b::10.0.0.1",
        "2002:c0a8:1::", "localhost",  "a.localhost."}) {
    EXPECT_TRUE(is_local_host(host)) << host;
  }
  for (const char* host :
       {"9.255.255.255", "11.0.0.0", "100.63.255.255", "100.128.0.0", "169.253.255.255", "172.15.255.255", "172.32.0.0",
        "192.169.0.0", "203.0.113.7", "2001:db8::1", "::ffff:203.0.113.7", "localhost.example"}) {
    EXPECT_FALSE(is_local_host(host)) << host;
  }
}

TEST(LocalAddress, OtherSpellingsOfAnAddressDoNotHideIt) {
  for (const char* url : {"http://2130706433/", "http://0x7f.1/", "http://0177.0.0.1/", "http://[::FFFF:7f00:1]/"}) {
    EXPECT_TRUE(is_local_host(parse_url(url).value().host)) << url;
  }
}

}  // namespace weir::net
