#include "net/web_fetcher.hpp"

#include <gmock/gmock.h>

#include <future>

#include "runtime/process.hpp"
#include "support/files.hpp"

namespace weir::net {

TEST(WebFetcher, TakesOnlyACertificateThatIsVouchedForAndNamesTheHost) {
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
  const std::string port(trim(log.substr(log.rfind(':') + 1)));
  const auto unknown = WebFetcher().fetch({.url = "https://127.0.0.1:" + port + "/?passkey=1"});
  ::setenv("SSL_CERT_FILE", (folder.path() / "cert").c_str(), 1);
  WebFetcher trusting;
  const auto first = trusting.fetch({.url = "https://127.0.0.1:" + port});
  ::unsetenv("SSL_CERT_FILE");
  const auto second = trusting.fetch({.url = "https://127.0.0.1:" + port});  // the authorities are not read again
  const auto misnamed = trusting.fetch({.url = "https://localhost:" + port});
  stop.request_stop();

  ASSERT_FALSE(unknown || misnamed);
  EXPECT_THAT(unknown.error().message, testing::HasSubstr("/?*** cannot be reached: SSL certificate problem"));
  EXPECT_THAT(misnamed.error().message, testing::HasSubstr("target host name 'localhost'"));
  EXPECT_TRUE(first && first->ok());
  EXPECT_TRUE(second && second->ok());
}

TEST(WebFetcher, ReadsNoLocalFile) {
  for (const char* url :
       {"file:///etc/hostname", "file://localhost/etc/hostname", "gopher://127.0.0.1/", "ftp://127.0.0.1/"}) {
    EXPECT_EQ(WebFetcher().fetch({.url = url}).error().code, Errc::invalid) << url;
  }
}

}  // namespace weir::net
