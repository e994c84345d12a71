#pragma once

#include "subscription/verdict.hpp"

// What GitHub and GitLab say about a repository's releases.
namespace weir::subscription {

inline constexpr std::size_t releases_per_page = 30;

struct Repository {
  Forge forge;
  std::string releases_url;
};

// From the address that a browser shows.
Result<Repository> find_repository(const std::string& url, std::optional<Forge> forge);
// The only origin that is given the repository's token.
std::string api_origin_of(const std::string& repository_url);

struct ReleaseList {
  std::vector<Candidate> files;
  bool is_full = false;  // so the forge may have more
};

// One candidate per file. Its attributes are release, size, and sha256 if the forge states it. Else checksum_file and
// checksum_lists (one a line) are the addresses of files that may. With a token, links are those that accept it.
Result<ReleaseList> read_releases(std::string_view json, Forge forge, const GitRelease& choice, bool has_token);

bool is_wanted_asset(const std::string& name, const GitRelease& choice);

// The file's digest in a list of GNU, BSD or bare lines, in lower case. Empty if it has none.
std::string find_checksum(std::string_view list, const std::string& file_name, bool is_own_list);

}  // namespace weir::subscription
