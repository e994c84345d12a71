#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <pugixml.hpp>

#include "conformance/commands/replay.hpp"
#include "conformance/harness/transcript.hpp"
#include "mocks/command_line.hpp"

namespace conform {
namespace {

// Key-like values in an address: its password, long parameters and parameters named as keys, and long path segments.
Strings secrets_in_address(const std::string& url) {
  const auto like_a_key = [](const std::string& text) {
    return !mocks::regex_find(text, R"(^(?=.*\d)[\w-]{16,}$)").empty();
  };
  Strings secrets;
  const auto mark = url.find('?');
  if (const Strings user = mocks::regex_find(url, "://([^/@]+)@"); !user.empty()) {
    secrets.push_back(user[1].substr(user[1].find(':') + 1));
  }
  for (const std::string& segment : mocks::split(url.substr(0, mark), '/')) {
    for (const std::string& piece : mocks::split(segment, '.')) {
      if (like_a_key(piece)) secrets.push_back(piece);
    }
  }
  const std::string query = mark == std::string::npos ? "" : mocks::replace_all(url.substr(mark + 1), ";", "&");
  for (const auto& [name, value] : mocks::decode_form(query)) {
    const bool named = !mocks::regex_find(mocks::lower(name), "key|pass|token|secret|auth|^(r|tp|pk)$").empty();
    if ((named && value.size() >= 6) || like_a_key(value)) secrets.push_back(value);
  }
  return secrets;
}

std::string without_secrets(std::string feed, Strings secrets) {
  // A tracker's links often carry other keys than the feed's own address does.
  const std::string named = R"(((?:passkey|authkey|apikey|api_key|rsskey|torrent_pass|token|secret|auth)(?:=|%3D)))";
  feed = mocks::regex_replace(feed, named + R"([\w.~+/-]{1,200})", "$1PASSKEY");
  feed = mocks::regex_replace(feed, R"((/|%2F)\w{16,64}((?:/|%2F)announce))", "$1PASSKEY$2");
  feed = mocks::regex_replace(feed, R"((announce(?:/|%2F))\w{16,64})", "$1PASSKEY");
  std::ranges::sort(secrets, std::greater(), &std::string::size);
  for (const std::string& secret : secrets) {
    for (const std::string& spelling : {secret, mocks::url_encode(secret), mocks::xml_escape(secret)}) {
      feed = mocks::replace_all(feed, spelling, "PASSKEY");
    }
  }
  return feed;
}

// Its line of expected.jsonl. Throws when it is not a feed.
Json describe_recording(const std::string& name, const std::string& feed) {
  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_buffer(feed.data(), feed.size());
  if (mocks::contains(feed, std::string_view("\0", 1))) {
    throw std::runtime_error("the answer is UTF-16 or binary, in which keys cannot be replaced; nothing was saved");
  }
  if (!document.select_node("/*[local-name()='rss' or local-name()='feed' or local-name()='RDF']")) {
    throw std::runtime_error("the answer is not a feed, so nothing was saved: " + printable(excerpt(feed, 120)));
  }
  const Json line = {{"file", name}, {"kind", "feed"}};
  if (!parsed) return line.with("well_formed", false);
  return line.with("items", document.select_nodes("//*[local-name()='item' or local-name()='entry']").size());
}

int record_feed(const mocks::Arguments& arguments) {
  const std::string url = arguments.text("url");
  const Strings host = mocks::regex_find(url, "^https?://(?:[^/@]*@)?([^/:?]+)");
  if (host.empty()) throw std::runtime_error("give the http:// or https:// address of a feed");
  const std::string folder = arguments.text("--dir");
  const std::string name = arguments.has("--name") ? arguments.text("--name") : host[1] + ".xml";
  if (std::filesystem::exists(folder + "/" + name)) {
    throw std::runtime_error(folder + "/" + name + " exists already; choose another --name");
  }
  Response response;
  try {
    response = Client().send({.target = url, .follow_redirects = true});
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(host[1] + " gave" + mocks::split(error.what(), ':').back());  // the rest shows the keys
  }
  if (!response.ok()) throw std::runtime_error(fmt::format("{} answered {}", host[1], response.status));
  Strings secrets = secrets_in_address(url);
  secrets.insert(secrets.end(), arguments.all("--secret").begin(), arguments.all("--secret").end());
  const std::string feed = without_secrets(response.body, secrets);
  std::string lines;
  for (const Json& line : read_expectations(folder)) lines += line["file"] == name ? "" : line.dump() + "\n";
  lines += describe_recording(name, feed).dump() + "\n";
  mocks::write_file(folder + "/" + name, feed);
  mocks::write_file(folder + "/expected.jsonl", lines);
  fmt::print("Saved {}/{}, with keys replaced by PASSKEY. Read it before you publish it.\n", folder, name);
  return 0;
}

const mocks::Subcommand record_command({
    .name = "record",
    .help = "Save a live feed as a fixture for run --feeds, with its passkeys replaced",
    .options = {{"url", "URL", "The feed"},
                {"--dir", "DIR", "The folder of recordings", "feeds"},
                {"--name", "FILE", "The file's name in it (default: the host's name)"},
                {"--secret", "TEXT...", "More text to replace, such as your user name"}},
    .examples = "  weir-conform record 'https://tracker.example.org/rss?passkey=KEY' --dir feeds",
    .run = record_feed,
});

}  // namespace
}  // namespace conform
