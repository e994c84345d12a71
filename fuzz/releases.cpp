#include "subscription/releases.hpp"

#include <cstdlib>

// The input as either forge's list of releases, as a list of checksums and as a repository's address.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace weir;
  using namespace weir::subscription;
  const std::string input(reinterpret_cast<const char*>(data), size);
  const auto check_digest = [](std::string_view digest) {
    if (!digest.empty() && (digest.size() != 64 || digest.find_first_not_of("0123456789abcdef") != std::string::npos)) {
      std::abort();
    }
  };
  const GitRelease choice{.asset_patterns = {"*tool*"},
                          .platforms = {Platform::linux_kernel},
                          .prereleases = size % 2 == 0,
                          .source_archives = true};
  for (const Forge forge : {Forge::github, Forge::gitlab}) {
    for (const Candidate& file : read_releases(input, forge, choice, size % 3 == 0).value_or(ReleaseList()).files) {
      if (file.key.size() > 512 || file.entry.title != one_line(file.entry.title)) std::abort();
      check_digest(find_field(file.entry.attributes, "sha256").value_or(""));
    }
    check_digest(find_checksum(input, "tool.zip", forge == Forge::github));
    // The token goes to this origin, so the list must be there.
    const auto repository = find_repository(input, forge);
    if (repository &&
        !repository->releases_url.starts_with(api_origin_of(input).substr(0, api_origin_of(input).rfind(':')))) {
      std::abort();
    }
  }
  return 0;
}
