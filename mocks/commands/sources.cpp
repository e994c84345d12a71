#include <fmt/core.h>

#include "mocks/command_line.hpp"
#include "mocks/forge.hpp"
#include "mocks/hosting.hpp"

namespace mocks {
namespace {

Option listen_at(const char* address) {
  return {"--listen", "HOST:PORT", "Where to listen; port 0 takes a free one", address};
}

int run_podcast(const Arguments& arguments) {
  Podcast podcast(Address::parse(arguments.text("--listen")));
  podcast.publish_all({"Pilot", "The second episode", "An interview"});
  if (arguments.has("--fault")) podcast.spoil("*", arguments.text("--fault"));
  serve_until_stopped(podcast.feed_url());
}

int run_release_site(const Arguments& arguments) {
  ReleaseSite site(Address::parse(arguments.text("--listen")));
  for (const char* name : {"Vexmoor.S01E01.720p-GRUB", "Vexmoor.S01E01.1080p-MOTH", "Vexmoor.S01E02.1080p-GRUB"}) {
    site.post(name);
  }
  site.upload_videos({"Trailer", "Outtakes"});
  serve_until_stopped(site.url("/series"));
}

int run_forge(const Arguments& arguments) {
  Forge forge(Address::parse(arguments.text("--listen")), arguments.text("--flavour"), arguments.text("--token"));
  std::vector<Asset> assets{{"tool-linux-x86_64.tar.gz"}, {"tool-macos-arm64.dmg"}, {"tool-windows-x64.zip"}};
  std::string sums;
  for (const Asset& asset : assets) sums += fmt::format("{}  {}\n", hex(sha256(asset.bytes)), asset.name);
  assets.push_back({"SHA256SUMS", sums});
  forge.release("v1.0.0", assets);
  serve_until_stopped(forge.repository_url());
}

const Subcommand podcast_command({
    .name = "podcast",
    .help = "Serve a podcast of made-up episodes at /feed.xml",
    .options = {listen_at("127.0.0.1:8195"), {"--fault", "FAULT", "Spoil every answer, as with tracker --fault"}},
    .run = run_podcast,
});

const Subcommand release_site_command({
    .name = "release-site",
    .help = "Serve a listing of release pages at /series, and a page of videos at /channel",
    .options = {listen_at("127.0.0.1:8196")},
    .run = run_release_site,
});

const Subcommand forge_command({
    .name = "forge",
    .help = "Serve the releases of a made-up repository",
    .options = {listen_at("127.0.0.1:8197"),
                {"--flavour", "NAME", "github or gitlab", "github"},
                {"--token", "TOKEN", "Make the repository private"}},
    .run = run_forge,
});

}  // namespace
}  // namespace mocks
