#include <gmock/gmock.h>

#include "base/crypto.hpp"
#include "clients/client.hpp"
#include "conformance/harness/real_client.hpp"
#include "mocks/torrent.hpp"
#include "net/web_fetcher.hpp"
#include "support/files.hpp"

namespace weir::clients {
namespace {

using mocks::DownloadClient;
using testing::HasSubstr;

std::string why_no_private_network;

template <class T>
std::optional<Errc> code_of(const Result<T>& result) {
  return result ? std::nullopt : std::optional(result.error().code);
}

// The parameter is a mock's program, such as nzbget-26.0, or the bare type of a real one.
class AnyClient : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (type != GetParam()) {
      mock = std::make_unique<DownloadClient>(mocks::Address{}, GetParam());
    } else if (!why_no_private_network.empty()) {
      GTEST_SKIP() << why_no_private_network;
    } else {
      try {
        real = std::make_unique<conform::RealClient>(type, folder.path());
      } catch (const conform::Unsupported& missing) {
        GTEST_SKIP() << missing.what();
      }
    }
    settings.url = mock ? mock->url() : real->url();
    client = make_client(settings, fetcher).value();
  }

  Handover handover(const std::string& title, AddOptions options = {}) const {
    const std::string bytes = is_usenet ? mocks::make_nzb(title) : mocks::make_torrent(title).bytes;
    return {to_hex(sha1(title)).substr(0, 16), title, payload::read_file(bytes).value(), std::move(options)};
  }
  // A real client takes a moment to list what it was given, and to settle on its state.
  mocks::Download listed(const std::function<bool(const mocks::Download&)>& is_settled = nullptr) const {
    std::vector<mocks::Download> all;
    conform::wait_for(
        [&] {
          all = mock ? mock->downloads() : real->downloads();
          return !all.empty() && (!is_settled || is_settled(all[0]));
        },
        30s);
    EXPECT_EQ(all.size(), 1U);
    return all.at(0);
  }
  bool comes_to_have(const Handover& one) const {
    return conform::wait_for([&] { return client->has(one).value(); }, 30s);
  }

  const std::string type = std::string(split(GetParam(), '-').front());
  const bool is_usenet = type.find("nzb") != std::string::npos;
  const test::TempDir folder;
  std::unique_ptr<DownloadClient> mock;
  std::unique_ptr<conform::RealClient> real;
  config::ClientSettings settings{"test",
                                  type,
                                  "",
                                  DownloadClient::username,
                                  DownloadClient::password,
                                  type == "sabnzbd" ? DownloadClient::api_key : ""};
  net::WebFetcher fetcher;
  std::unique_ptr<Client> client;
};

TEST_P(AnyClient, CarriesOverTheOptionsThatItHas) {
  const std::string path = folder.path() / "a b";
  const AddOptions options{"tv é", path, {"blue", "red"}, true, Priority::high, R"(p&ss "wörd" \ [1], {2})"};
  ASSERT_EQ(client->add(handover("Moor", options)), Receipt::added);
  const mocks::Download got = listed([](const auto& download) { return download.paused; });
  EXPECT_TRUE(got.paused);
  EXPECT_EQ(got.category, type == "transmission" ? "" : "tv é");
  EXPECT_EQ(got.save_path, is_usenet ? "" : path);
  EXPECT_EQ(join(got.tags, "|"), is_usenet ? "" : type == "transmission" ? "tv é|blue|red" : "blue|red");
  EXPECT_EQ(got.password, is_usenet ? options.password : "");
  const bool shows_priority =
      type != "sabnzbd" && GetParam() != "qbittorrent";  // paused is a priority; 4.5 has no such option
  EXPECT_EQ(got.priority, shows_priority ? 1 : 0);
}

TEST_P(AnyClient, KnowsWhatItWasGivenWhateverTheTitle) {
  for (const std::string title : {"Moor", "a/b {{c}} password=d", "\"method\": [🦊], Гавань\n", "../..", "Moor 2"}) {
    const Handover one = handover(title);
    EXPECT_EQ(client->has(one), false) << title;
    EXPECT_EQ(client->add(one), Receipt::added) << title;
    EXPECT_TRUE(comes_to_have(one)) << title;
  }
  EXPECT_EQ(client->has(handover("Moor")), true);
}

TEST_P(AnyClient, TellsARejectionFromADuplicate) {
  Handover garbage = handover("Garbage");
  garbage.payload.bytes = "<html>Please sign in</html>";
  EXPECT_EQ(code_of(client->add(garbage)), Errc::invalid);
  EXPECT_EQ(client->has(garbage), false);
  if (mock && is_usenet) return;  // the mocks play these with their duplicate checks off

  Handover one = handover("Moor");
  ASSERT_EQ(client->add(one), Receipt::added);
  ASSERT_TRUE(comes_to_have(one));
  one.key = "0123456789abcdef";
  EXPECT_EQ(client->add(one), Receipt::already_there);
  listed();
}

TEST_P(AnyClient, RenewsItsSessionAndStillKnowsItsDownloads) {
  ASSERT_EQ(client->add(handover("Moor")), Receipt::added);
  listed();
  mock ? mock->forget_sessions() : real->restart();
  EXPECT_TRUE(comes_to_have(handover("Moor")));
  EXPECT_EQ(client->add(handover("Quill")), Receipt::added);
}

TEST_P(AnyClient, TestsTheAddressAndTheCredentials) {
  EXPECT_THAT(client->test().value(),
              testing::ContainsRegex(mock ? split(GetParam(), '-').back().data() : "^[0-9]+\\.[0-9]"));
  (type == "sabnzbd" ? settings.api_key : settings.password) = "wrong";
  client = make_client(settings, fetcher).value();
  EXPECT_THAT(client->test().error().message, HasSubstr("refuse"));
  EXPECT_EQ(code_of(client->add(handover("Moor"))), Errc::unavailable);
  EXPECT_EQ(code_of(client->has(handover("Moor"))), Errc::unavailable);
}

using TorrentClient = AnyClient;

TEST_P(TorrentClient, TakesAMagnet) {
  const mocks::Torrent torrent = mocks::make_torrent("Moor");
  const Handover magnet{.payload = payload::read_magnet(torrent.magnet).value()};
  EXPECT_EQ(client->add(magnet), Receipt::added);
  EXPECT_EQ(listed().id, torrent.info_hash);
  EXPECT_EQ(client->has(magnet), true);
  EXPECT_EQ(client->add(magnet), Receipt::already_there);
}

TEST_P(TorrentClient, FindsAHybridTorrent) {
  const std::string file = "d9:file treed1:ad0:d6:lengthi1e11:pieces root32:" + sha256("x") + "eee";
  const std::string info =
      file + "6:lengthi1e12:meta versioni2e4:name1:a12:piece lengthi16384e6:pieces20:" + sha1("x") + "e";
  const Handover hybrid{.payload = payload::read_file("d4:info" + info + "e").value()};
  if (type == "transmission" && client->test().value().starts_with("3.")) {  // older than the format
    EXPECT_EQ(code_of(client->add(hybrid)), Errc::invalid);
    return;
  }
  ASSERT_EQ(client->add(hybrid), Receipt::added);
  EXPECT_TRUE(comes_to_have(hybrid));
  const Handover by_v1_hash{.payload = payload::read_magnet("magnet:?xt=urn:btih:" + hybrid.payload.info_hash).value()};
  EXPECT_EQ(client->add(by_v1_hash), Receipt::already_there);
}

using TransmissionClient = AnyClient;

TEST_P(TransmissionClient, PutsARelativePathAndASubfolderBelowItsDefaultFolder) {
  Handover one = handover("Moor.mkv", {.save_path = "tv"});
  one.subfolder = true;
  ASSERT_EQ(client->add(one), Receipt::added);
  EXPECT_THAT(listed().save_path, testing::EndsWith("/downloads/tv/Moor"));
}

TEST_P(TransmissionClient, MakesUpForLabelsThatACrashCutOff) {
  ASSERT_EQ(client->add(handover("Moor")), Receipt::added);
  EXPECT_EQ(client->has(handover("Moor", {.category = "tv", .tags = {"tv", "a,b"}})), true);
  EXPECT_EQ(listed().tags, (Strings{"tv", "a", "b"}));
}

using MockedClient = AnyClient;

TEST_P(MockedClient, NoOtherServerPassesForIt) {
  for (const mocks::Reply& reply :
       {mocks::typed("text/html", "<html>Sign in</html>"), mocks::typed("application/json", "{}"),
        mocks::typed("text/plain", "down", 502), mocks::redirect("/login"), mocks::Reply{.reset = true}}) {
    mock->serve("*", reply);
    EXPECT_EQ(code_of(client->test()), Errc::unavailable) << reply.body;
    EXPECT_EQ(code_of(client->add(handover("Moor"))), Errc::unavailable) << reply.body;
    EXPECT_EQ(code_of(client->has(handover("Moor"))), Errc::unavailable) << reply.body;
  }
}

TEST_P(MockedClient, TakesItsAddressAsPeopleWriteIt) {
  const std::map<std::string, Strings> endings{
      {"qbittorrent", {"/", "/api/v2"}},
      {"transmission", {"/transmission/", "/transmission/rpc", "/transmission/web/"}},
      {"nzbget", {"/", "/jsonrpc"}},
      {"sabnzbd", {"/sabnzbd/", "/api"}}};
  for (const std::string& ending : endings.at(type)) {
    settings.url = mock->url(ending);
    EXPECT_TRUE(make_client(settings, fetcher).value()->test()) << ending;
  }
}

using UsenetClient = AnyClient;

TEST_P(UsenetClient, AllowsForAnAddThatIsStillUnderWay) {
  // The add of a process that has crashed lands during the call that waits for it, or else after the last look-up.
  mock->observe([&, has_landed = std::make_shared<bool>()](const mocks::Request& request, mocks::Reply&) {
    const bool is_time = request.param("archive") == "1" || mocks::contains(request.body, R"("method":"scan")");
    if (is_time && !std::exchange(*has_landed, true)) {
      EXPECT_TRUE(make_client(settings, fetcher).value()->add(handover("Moor")));
    }
  });
  EXPECT_EQ(client->has(handover("Moor")), true);
}

using NewQbittorrent = AnyClient;

TEST_P(NewQbittorrent, AnApiKeyNeedsNoLogin) {
  settings = {.type = type, .url = settings.url, .api_key = DownloadClient::api_key};
  EXPECT_EQ(make_client(settings, fetcher).value()->add(handover("Moor")), Receipt::added);
  EXPECT_EQ(mock->count("/api/v2/auth/login"), 0);
}

TEST_P(NewQbittorrent, AWrongPasswordIsNotTriedUntilTheAddressIsBanned) {
  settings.password = "wrong";
  client = make_client(settings, fetcher).value();
  for (int attempts = 0; attempts < 10; ++attempts) {
    EXPECT_EQ(code_of(client->add(handover("Moor"))), Errc::unavailable);
  }
  EXPECT_EQ(mock->count("/api/v2/auth/login"), 3);
  EXPECT_FALSE(client->test());
  EXPECT_EQ(mock->count("/api/v2/auth/login"), 4);
}

TEST(ClientSettings, AnErrorNamesWhatIsLacking) {
  net::WebFetcher fetcher;
  EXPECT_THAT(make_client({.type = "deluge"}, fetcher).error().message, HasSubstr("qbittorrent, transmission"));
  EXPECT_THAT(make_client({.type = "nzbget", .url = "localhost:6789"}, fetcher).error().message, HasSubstr("http://"));
  EXPECT_THAT(make_client({.type = "sabnzbd", .url = "http://localhost"}, fetcher).error().message,
              HasSubstr("api_key"));
}

const auto by_program = [](const auto& info) { return replace_all(replace_all(info.param, "-", "_"), ".", "_"); };
INSTANTIATE_TEST_SUITE_P(Real, AnyClient, testing::Values("qbittorrent", "transmission", "nzbget"), by_program);
INSTANTIATE_TEST_SUITE_P(Real, TorrentClient, testing::Values("qbittorrent", "transmission"), by_program);
INSTANTIATE_TEST_SUITE_P(Real, TransmissionClient, testing::Values("transmission"), by_program);
INSTANTIATE_TEST_SUITE_P(Mock, AnyClient, testing::ValuesIn(DownloadClient::programs()), by_program);
INSTANTIATE_TEST_SUITE_P(Mock, MockedClient, testing::ValuesIn(DownloadClient::programs()), by_program);
INSTANTIATE_TEST_SUITE_P(Mock, TorrentClient, testing::Values("qbittorrent-5.2.3", "transmission-4.0.6"), by_program);
INSTANTIATE_TEST_SUITE_P(Mock, TransmissionClient, testing::Values("transmission-4.0.6"), by_program);
INSTANTIATE_TEST_SUITE_P(Mock, UsenetClient, testing::Values("nzbget-26.0", "sabnzbd-5.0.0"), by_program);
INSTANTIATE_TEST_SUITE_P(Mock, NewQbittorrent, testing::Values("qbittorrent-5.2.3"), by_program);

}  // namespace
}  // namespace weir::clients

int main(int argc, char** argv) {
  constexpr int skipped = 77;
  testing::InitGoogleMock(&argc, argv);
  try {
    conform::enter_private_network();
  } catch (const conform::SetupError& error) {
    weir::clients::why_no_private_network = error.what();
  }
  if (RUN_ALL_TESTS() != 0) return 1;
  return testing::UnitTest::GetInstance()->skipped_test_count() > 0 ? skipped : 0;
}
