#include "conformance/cases/subscriptions/subscriber.hpp"

namespace conform::subscriptions {
namespace {

using mocks::Asset;
using mocks::Forge;

const std::string forge_token = "forge_token_0123456789abcdef";

std::string digest_of(const std::string& bytes) { return mocks::hex(mocks::sha256(bytes)); }

CASE("subscriptions/repositories/each-new-file-downloads-once", "SUB-GIT-1") {
  Strings wanted;
  for (const std::string flavour : {"github", "gitlab"}) {
    auto& forge = c.mock<Forge>(flavour);
    forge.release("v1", {{"old.zip"}});
    const Subscription subscription(c, source(forge), {{"mode", "auto_queue"}});
    EXPECT_IS(subscription.poll()["error"], nullptr);
    forge.release("v2", {{flavour + ".zip"}});
    subscription.poll();
    forge.release("v2", {{flavour + ".zip"}, {flavour + "-added.zip"}});
    subscription.poll();
    wanted.insert(wanted.end(), {flavour + ".zip", flavour + "-added.zip"});
  }
  expect_downloads(c, wanted);
}

CASE("subscriptions/repositories/addresses-and-intervals", "SUB-GIT-2") {
  // They stay switched off, so the public hosts are never asked.
  expect_answers(c, source("git_release", "https://github.com/owner/name"), R"([
    [{"interval_seconds": 899}, 422], [{"interval_seconds": 900}, 201], [{"url": "https://gitlab.com/group/subgroup/project"}, 201],
    [{"url": "https://git.example.org/owner/name"}, 422], [{"url": "https://github.com/owner"}, 422]])"_json);
  for (const auto& [flavour, ending] :
       Fields{{"github", ".git"}, {"github", "/"}, {"github", "/releases/tag/v1"}, {"gitlab", "/-/releases"}}) {
    auto& forge = c.mock<Forge>(flavour);
    EXPECT_IS(Subscription(c, source(forge), {{"url", forge.repository_url() + ending}}).poll()["error"], nullptr)
        << ending;
    EXPECT_IS(forge.count(forge.releases_path()), 1);
  }
}

// Each row is [the subscription's fields, the files that it accepts].
void expect_chosen(Case& c, const Strings& names, const Json& rows) {
  auto& forge = c.mock<Forge>("github");
  std::vector<Asset> assets;
  for (const std::string& name : names) assets.push_back({name});
  forge.release("v1", assets);
  for (const Json& row : rows.items()) {
    const Subscription subscription(c, source(forge), reviewing(row.at(0)));
    subscription.poll();
    EXPECT_IS(subscription.titles("pending"), row.at(1).sorted()) << row.at(0);
    const Json skipped = subscription.page("skipped")["items"];
    for (const Json& item : skipped.items()) {
      EXPECT_IS(item["reason"], row.at(0)["filters"].exists() ? "title_excluded" : "asset_not_wanted");
    }
    EXPECT_GE(skipped.size() + row.at(1).size(), names.size());
  }
}

CASE("subscriptions/repositories/choosing-files", "SUB-GIT-3") {
  expect_chosen(c, {"t-linux-x86_64.tgz", "t-linux-aarch64.tgz", "t-windows-x86_64.zip", "t-macos-aarch64.zip"}, R"([
    [{"git_release": {"platforms": ["windows", "macos"]}}, ["t-windows-x86_64.zip", "t-macos-aarch64.zip"]],
    [{"git_release": {"platforms": ["linux"], "architectures": ["aarch64"]}}, ["t-linux-aarch64.tgz"]],
    [{"git_release": {"asset_patterns": ["*x86_64.???", "linux"]}}, ["t-linux-x86_64.tgz", "t-windows-x86_64.zip"]],
    [{"filters": {"title_excludes": ["linux", "windows"]}}, ["t-macos-aarch64.zip"]]])"_json);
}

CASE("subscriptions/repositories/tokens-of-file-names", "SUB-GIT-4") {
  expect_chosen(c,
                {"t-darwin-arm64.tgz", "T_amd64.DEB", "t-win32.zip", "t.msi", "t-musl-armv7.tgz", "twin.txt",
                 "t-linux.tgz.sha256", "t-x86-64.pkg.tar.zst"},
                R"([
    [{"git_release": {"platforms": ["windows"]}}, ["t-win32.zip", "t.msi"]],
    [{"git_release": {"platforms": ["linux"]}}, ["T_amd64.DEB", "t-musl-armv7.tgz", "t-x86-64.pkg.tar.zst"]],
    [{"git_release": {"architectures": ["x86"]}}, ["t-win32.zip", "t.msi", "twin.txt", "t-linux.tgz.sha256"]],
    [{"git_release": {"architectures": ["arm"], "platforms": ["linux", "macos"]}}, ["t-musl-armv7.tgz"]],
    [{"git_release": {"asset_patterns": ["t_*.deb"], "source_archives": true}}, ["T_amd64.DEB", "tool-v1.zip", "tool-v1.tar.gz"]]])"_json);
}

CASE("subscriptions/repositories/drafts-and-pre-releases", "SUB-GIT-5") {
  for (const std::string flavour : {"github", "gitlab"}) {
    auto& forge = c.mock<Forge>(flavour);
    const bool is_github = flavour == "github";
    forge.release("v1.0", {{"stable"}});
    forge.release("v1.1-rc2", {{"candidate"}}, is_github ? Json{{"prerelease", true}} : Json::object());
    forge.release("v2.0", {{"draft"}}, {{is_github ? "draft" : "upcoming_release", true}});
    const Subscription careful(c, source(forge), reviewing()),
        eager(c, source(forge), reviewing({{"git_release", {{"prereleases", true}}}}));
    careful.poll();
    eager.poll();
    EXPECT_IS(careful.titles("pending"), Strings{"stable"});
    EXPECT_IS(eager.titles("pending"), Strings{"candidate", "stable"});
    forge.release("v2.0", {{"draft"}});
    careful.poll();
    EXPECT_IS(careful.titles("pending"), Strings{"draft", "stable"});
  }
}

CASE("subscriptions/repositories/a-replaced-file-downloads-again", "SUB-GIT-6") {
  auto& forge = c.mock<Forge>("github");
  forge.release("v1", {{"tool.zip", "first build"}, {"late.zip", "half", {{"state", "starter"}}}});
  const Subscription subscription(c, source(forge), taking());
  subscription.poll();
  expect_downloads(c, {"first build"});
  forge.release("v1", {{"tool.zip", "second build"}});
  subscription.poll();
  expect_downloads(c, {"first build", "second build"});
}

CASE("subscriptions/repositories/checksums-from-each-source", "SUB-GIT-7") {
  auto& forge = c.mock<Forge>("github");
  Strings sound;
  for (const std::string state : {"good", "bad"}) {
    const auto stated = [&](const std::string& name) { return digest_of(state == "good" ? name : "something else"); };
    const Strings names{state + "-digest.bin", state + "-gnu.bin", state + "-bsd.bin", state + "-own.bin"};
    forge.release(state + "1", {{names[0], names[0], {{"digest", "sha256:" + stated(names[0])}}}});
    forge.release(
        state + "2",
        {{names[1]}, {"SHA256SUMS", digest_of("") + "  other\r\n" + stated(names[1]) + " *dist/" + names[1] + "\r\n"}});
    forge.release(state + "3",
                  {{names[2]}, {"checksums.txt", "SHA256 (" + names[2] + ") = " + stated(names[2]) + "\n"}});
    forge.release(state + "4", {{names[3]}, {names[3] + ".sha256", stated(names[3]) + "\n"}});
    if (state == "good") sound = names;
  }
  const Subscription subscription(c, source(forge), taking(R"({"git_release": {"asset_patterns": ["*.bin"]}})"_json));
  EXPECT_IS(subscription.poll()["accepted"], 8);
  expect_downloads(c, sound);
}

CASE("safety/subscriptions/a-wrong-checksum-leaves-no-file", "SAFE-SUB-CHECKSUM") {
  auto& forge = c.mock<Forge>("gitlab");
  forge.release("v1", {{"tool.bin"}, {"SHA256SUMS", digest_of("another build") + "  tool.bin\n"}});
  forge.spoil("/acme/tool/releases/download/v1/SHA256SUMS", "status=500", 1);
  const Subscription subscription(c, source(forge), taking(R"({"git_release": {"asset_patterns": ["*.bin"]}})"_json));
  subscription.poll();
  c.until_is("the hit", [&] { return subscription.item("tool.bin")["state"]; }, "pending");
  EXPECT_HAS(subscription.item("tool.bin")["note"], "checksum");
  EXPECT_IS(mocks::files_below(c.watch_folder()), Json::list());
}

CASE("subscriptions/repositories/the-token-reaches-the-forge-alone", "SUB-GIT-8") {
  auto& storage = c.mock<mocks::HttpServer>();
  storage.serve("/outside", mocks::typed("application/zip", "linked"));
  Strings wanted{"linked"};
  for (const auto& [flavour, where] :
       Fields{{"github", "away"}, {"github", "own"}, {"gitlab", "away"}, {"gitlab", "own"}}) {
    auto& forge = c.mock<Forge>(flavour, forge_token, where == "away" ? &storage : nullptr);
    std::vector<Asset> assets{{wanted.emplace_back(flavour + "-" + where)}};
    if (wanted.back() == "gitlab-own") {
      assets.push_back(
          {"linked", "", {{"url", storage.url("/outside")}, {"direct_asset_url", storage.url("/outside")}}});
    }
    forge.release("v1", assets);
    EXPECT_HAS(Subscription(c, source(forge)).poll()["error"], "404");
    const Subscription subscription(c, source(forge), taking({{"api_key", forge_token}}));
    subscription.poll();
    EXPECT_LACKS(subscription.page("all").dump(), forge_token);
    expect_hidden(subscription, forge_token);
    for (const auto& request : forge.requests()) EXPECT_LACKS(request.target, forge_token);
  }
  expect_downloads(c, wanted);
  EXPECT_IS(storage.count(), 3);
  for (const auto& request : storage.requests()) {
    EXPECT_LACKS(request.target + mocks::encode_form(request.headers), forge_token);
  }
}

CASE("subscriptions/repositories/an-unchanged-list-costs-one-request", "SUB-GIT-9") {
  auto& forge = c.mock<Forge>("github");
  forge.release("v1", {{"tool.bin"}, {"SHA256SUMS", digest_of("tool.bin") + "  tool.bin\n"}});
  const Subscription subscription(c, source(forge), reviewing());
  subscription.poll();
  const int before = forge.count();
  EXPECT_IS(subscription.poll()["error"], nullptr);
  EXPECT_IS(Json({forge.count() - before, forge.requests().back().status}), {1, 304});
}

CASE("subscriptions/repositories/rate-limits-are-waited-out", "SUB-GIT-10") {
  const std::string reset = std::to_string(mocks::unix_now() + 9000);
  struct Row {
    const char* flavour;
    mocks::Reply reply;
    int wait;
  };
  for (const Row& row :
       {Row{"github", {403, {{"x-ratelimit-remaining", "0"}, {"x-ratelimit-reset", reset}}}, 9000},
        {"github", {429, {{"x-ratelimit-remaining", "0"}, {"x-ratelimit-reset", reset}}}, 9000},
        {"github", {403, {{"retry-after", "600"}, {"x-ratelimit-remaining", "0"}, {"x-ratelimit-reset", reset}}}, 600},
        {"github", {403, {}, R"({"message": "You have exceeded a secondary rate limit."})"}, 60},
        {"gitlab", {429, {{"Retry-After", "1200"}}, "Retry later\n"}, 1200},
        {"gitlab", {429, {{"RateLimit-Remaining", "0"}, {"RateLimit-Reset", reset}}}, 9000}}) {
    auto& forge = c.mock<Forge>(row.flavour);
    forge.serve(forge.releases_path(), row.reply);
    const Subscription subscription(c, source(forge));
    EXPECT_IS(subscription.poll()["error"].type(), "string");
    EXPECT_HAS(subscription.get(), {{"consecutive_failures", 0}, {"primed", false}});
    EXPECT_NEAR(subscription.seconds_to_next_run(), row.wait, row.wait / 20.0);
    EXPECT_IS(subscription.runs().size(), 1);
  }
}

CASE("subscriptions/repositories/an-unnamed-wait-grows", "SUB-GIT-11") {
  auto& forge = c.mock<Forge>("github");
  forge.serve(forge.releases_path(), {403, {}, R"({"message": "You have exceeded a secondary rate limit."})"});
  const Subscription subscription(c, source(forge));
  for (int poll = 0; poll < 3; ++poll) subscription.poll();
  EXPECT_GT(subscription.seconds_to_next_run(), 150);
}

CASE("safety/subscriptions/many-releases-and-deleted-ones", "SAFE-SUB-RELEASES") {
  for (const char* flavour : {"github", "gitlab"}) {
    auto& forge = c.mock<Forge>(flavour);
    for (const std::string& tag : numbered("old", 40)) forge.release(tag, {{tag}});
    const Subscription subscription(c, source(forge));
    subscription.poll();
    forge.withdraw("old040");
    EXPECT_IS(subscription.poll()["accepted"], 0);
    for (const std::string& tag : numbered("recent", 35)) forge.release(tag, {{tag}});
    subscription.poll();
    EXPECT_IS(subscription.titles("pending"), numbered("recent", 35));
  }
}

}  // namespace
}  // namespace conform::subscriptions
