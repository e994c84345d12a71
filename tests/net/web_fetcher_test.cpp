#include "net/web_fetcher.hpp"

#include <gmock/gmock.h>

#include <future>

#include "runtime/process.hpp"
#include "support/files.hpp"

namespace weir::net {

TEST(WebFetcher, RefusesACertificateThatNobodyVouchesFor) {
  const test::TempDir folder;
  const auto script =
      "openssl req -x509 -newkey ed25519 -nodes -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1 -keyout key "
      "-out cert"
      " && exec openssl s_server -accept 127.0.0.1:0 -key key -cert cert -www > log";
  std::stop_source stop;
  const auto server = std::async(
      [&] { return run_command({{"sh", "-c", script}, {}, folder.path(), 60s, 1 << 20}, stop.get_token()); });
  std::string log;
  while ((log = test::contents_of(folder.path() / "log")).find("ACCEPT ") == std::string::npos ||
         !log.ends_with('\n')) {
    ASSERT_EQ(server.wait_for(10ms), std::future_status::timeout) << "openssl did not start";
  }
  const auto response =
      WebFetcher().fetch({.url = "https://" + std::string(trim(log.substr(log.find("ACCEPT ") + 7))) + "/?passkey=1"});
  stop.request_stop();

  ASSERT_FALSE(response);
  EXPECT_THAT(response.error().message, testing::HasSubstr("/?*** cannot be reached: SSL certificate problem"));
}

TEST(WebFetcher, ReadsNoLocalFile) {
  for (const char* url :
       {"file:///etc/hostname", "file://localhost/etc/hostname", "gopher://127.0.0.1/", "ftp://127.0.0.1/"}) {
    EXPECT_EQ(WebFetcher().fetch({.url = url}).error().code, Errc::invalid) << url;
  }
}

}  // namespace weir::net
