#include "subscription/releases.hpp"
#include "subscription/tool_output.hpp"
#include "support/target.hpp"

namespace weir::fuzz {
namespace {

using namespace subscription;

void check_digest(std::string_view digest) {
  require(digest.empty() || (digest.size() == 64 && digest.find_first_not_of("0123456789abcdef") == std::string::npos),
          "a digest is 64 lower-case hex digits");
}

void check_candidate(const Candidate& candidate) {
  require(candidate.key.size() <= 512, "a key is short");
  require(candidate.entry.title == one_line(candidate.entry.title), "a title is one line");
  require(candidate.entry.size >= 0, "a size is not negative");
  check_digest(find_field(candidate.entry.attributes, "sha256").value_or(""));
}

}  // namespace

// Either forge's list of releases, a list of checksums, a repository's address, and what yt-dlp or a script prints.
void check(std::string_view bytes) {
  const std::string input(bytes);
  const GitRelease choice{.asset_patterns = {"*tool*"},
                          .platforms = {Platform::linux_kernel},
                          .architectures = {Architecture::x86_64},
                          .prereleases = input.size() % 2 == 0,
                          .source_archives = true};
  for (const Candidate& link : read_script_output(input)) check_candidate(link);
  for (const Candidate& video : read_media_listing(input).value_or(std::vector<Candidate>())) check_candidate(video);
  for (const Forge forge : {Forge::github, Forge::gitlab}) {
    const auto list = read_releases(input, forge, choice, input.size() % 3 == 0).map_error(require_readable);
    for (const Candidate& file : list.value_or(ReleaseList()).files) check_candidate(file);
    check_digest(find_checksum(input, "tool.zip", forge == Forge::github));
    const auto repository = find_repository(input, forge);
    if (!repository) continue;
    const std::string origin = api_origin_of(input);
    require(repository->releases_url.starts_with(origin.substr(0, origin.rfind(':'))),
            "the list is at the origin that is given the token");
  }
}

}  // namespace weir::fuzz
