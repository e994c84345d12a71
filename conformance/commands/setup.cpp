#include <fmt/core.h>

#include <algorithm>

#include "conformance/harness/data.hpp"
#include "conformance/harness/target.hpp"
#include "mocks/command_line.hpp"

namespace conform {
namespace {

// The section "Preparing a running server" of a profile's README.
std::string preparation_for(const std::string& profile) {
  const std::string heading = "## Preparing a running server\n";
  const Strings pages = mocks::files_below(data_path("spec/" + profile), "README.md");
  const std::string page = pages.empty() ? "" : mocks::read_file(pages.front());
  const auto start = page.find(heading);
  if (start == std::string::npos) return "Nothing more.";
  const std::string rest = page.substr(start + heading.size());
  return mocks::trim(rest.substr(0, rest.find("\n## ")));
}

int print_setup(const mocks::Arguments& arguments) {
  const Target target = arguments.has("--target") ? Target::load(arguments.text("--target")) : Target();
  Strings profiles = arguments.all("--profile");
  if (profiles.empty()) profiles.assign(target.profiles.begin(), target.profiles.end());
  if (profiles.empty()) throw std::runtime_error("give --target or --profile");
  for (const std::string& profile : profiles) {
    if (mocks::files_below(data_path("spec/" + profile)).empty()) throw std::runtime_error("no profile " + profile);
  }
  fmt::print(
      "Any server that is checked with --url\n\n"
      "- It must reach the mocks, which listen on {} at free TCP ports, with no proxy or tunnel between.\n"
      "  From a container, use host networking, or --mock-bind with an address of the host that it can reach.\n"
      "- The suite needs --api-key, or --username and --password. It never sends a wrong key or password.\n"
      "- All that it makes is named conformXXXXXXXX-..., and is removed when each case ends.\n"
      "- Cases that add torrents run only with --allow-adds. The torrents are paused and name no tracker.\n"
      "  Their save paths lie below --save-root, which the server must be able to write to.\n",
      arguments.text("--mock-bind"));
  for (const std::string& profile : profiles) fmt::print("\nProfile {}\n\n{}\n", profile, preparation_for(profile));
  if (target.file["setup"].exists()) fmt::print("\n{}\n\n{}\n", target.name, mocks::trim(target.file["setup"].str()));
  return 0;
}

const mocks::Subcommand setup_command({
    .name = "setup",
    .help = "Print what a running server must be configured with, to be checked with run --url",
    .options = {{"--target", "NAME|FILE", "The kind of server"},
                {"--profile", "NAME...", "The profiles to be checked"},
                {"--mock-bind", "ADDRESS", "Where the mocks will listen", "127.0.0.0/8"}},
    .examples = "  weir-conform setup --target qbittorrent",
    .run = print_setup,
});

}  // namespace
}  // namespace conform
