#include "subscription/releases.hpp"

#include <fnmatch.h>

#include <map>

#include "base/json_reader.hpp"
#include "base/url.hpp"
#include "feed/date.hpp"

namespace weir::subscription {
namespace {

// Each file repeats its release's tag and the addresses of its checksum lists, so these bound their product.
constexpr std::size_t most_release_files = 32'000;  // GitHub allows 1,000 a release
constexpr std::size_t longest_tag = 1024;
constexpr std::size_t longest_list_address = 2000;

// In the order of the enums, which is the order that they are tried in. A token with a dot is an ending.
constexpr std::array platform_tokens{"windows win win32 win64 msvc mingw .exe .msi .msix",
                                     "macos darwin osx mac apple .dmg .pkg",
                                     "linux musl .appimage .deb .rpm .flatpak .snap .pkg.tar.zst .pkg.tar.xz"};
constexpr std::array architecture_tokens{"s390x",
                                         "powerpc64le ppc64le ppc64el",
                                         "riscv64gc riscv64",
                                         "aarch64 arm64 armv8",
                                         "x86_64 x86-64 amd64 x64 win64 64bit",
                                         "i386 i486 i586 i686 x86 ia32 win32 32bit 386",
                                         "armv7 armv7l armhf armv6 arm"};

bool has_token(const std::string& name, std::string_view token) {
  if (token.starts_with('.')) return name.ends_with(token);
  const auto is_letter = [&](std::size_t at) {
    return at < name.size() && std::isalnum(static_cast<unsigned char>(name[at])) != 0;
  };
  for (auto at = name.find(token); at != std::string::npos; at = name.find(token, at + 1)) {
    if (!is_letter(at - 1) && !is_letter(at + token.size())) return true;
  }
  return false;
}

template <class Enum, class Rows>
std::optional<Enum> first_named(const std::string& name, const Rows& rows) {
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (std::ranges::any_of(split(rows.at(row), ' '), [&](auto token) { return has_token(name, token); })) {
      return static_cast<Enum>(row);
    }
  }
  return std::nullopt;
}

bool fits(const std::string& pattern, const std::string& name) {
  return ::fnmatch(replace_all(fold_case(pattern), "[", "[[]").c_str(), fold_case(name).c_str(), FNM_NOESCAPE) == 0;
}

bool is_checksum_list(const std::string& name) {
  constexpr std::array patterns{"sha256sums",      "sha256sums.txt",  "sha256sum.txt", "checksums.txt",
                                "*_checksums.txt", "*-checksums.txt", "*.sha256sums"};
  return std::ranges::any_of(patterns, [&](const char* pattern) { return fits(pattern, name); });
}

bool is_checksum_file(const std::string& lower_name) {
  return lower_name.ends_with(".sha256") || lower_name.ends_with(".sha256sum");
}

bool is_sha256(std::string_view text) {
  return text.size() == 64 && text.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
}

bool is_prerelease_tag(const std::string& tag) {
  constexpr std::array<std::string_view, 9> words{"alpha", "beta",    "rc",       "pre",   "preview",
                                                  "dev",   "nightly", "snapshot", "canary"};
  const Strings parts = split_list(lower(tag), "-._+/ ");
  return parts.size() > 1 && std::any_of(parts.begin() + 1, parts.end(), [&](const std::string& part) {
           return std::ranges::count(words, part.substr(0, part.find_last_not_of("0123456789") + 1)) > 0;
         });
}

// Both forges' fields, of which each leaves some out.
struct Asset {
  Reference id;
  std::string name, state = "uploaded", url, public_url, content_type, digest, format;
  std::int64_t size = 0;
};

struct Release {
  Reference id;
  std::string tag, published;
  bool draft = false;
  bool prerelease = false;
  std::vector<Asset> files, sources;
};

void read_fields(JsonReader& reader, Asset& asset) {
  reader.read("id", asset.id).read("name", asset.name).read("state", asset.state).read("url", asset.url);
  reader.read("browser_download_url", asset.public_url)
      .read("direct_asset_url", asset.public_url)
      .read("format", asset.format);
  reader.read("content_type", asset.content_type).read("digest", asset.digest).read("size", asset.size);
}

Result<Release> read_release(const nlohmann::json& json, Forge forge) {
  Release release;
  JsonReader reader(json);
  reader.read("name", release.tag).read("tag_name", release.tag).read("created_at", release.published);
  if (forge == Forge::github) {
    release.sources = {{.format = "tar.gz"}, {.format = "zip"}};
    reader.require("id", release.id).read("draft", release.draft).read("prerelease", release.prerelease);
    reader.read("published_at", release.published).read("assets", release.files);
    reader.read("tarball_url", release.sources[0].url).read("zipball_url", release.sources[1].url);
  } else {
    auto assets = nlohmann::json::object();
    reader.read("upcoming_release", release.draft).read("released_at", release.published).read("assets", assets);
    TRY(JsonReader(assets).read("links", release.files).read("sources", release.sources).status());
    release.id.text = release.tag;
    release.prerelease = is_prerelease_tag(release.tag);
  }
  TRY(reader.status());
  if (std::max(release.tag.size(), release.id.text.size()) > longest_tag) {
    return fail(Errc::failed, "a release has a tag or an id of over {} bytes", longest_tag);
  }
  std::erase_if(release.files, [](const Asset& asset) { return asset.state != "uploaded"; });
  std::erase_if(release.sources, [](const Asset& archive) { return archive.url.empty(); });
  return release;
}

// Where the files of one release may have their checksums.
class ChecksumLists {
 public:
  explicit ChecksumLists(const std::vector<Asset>& files) {
    for (const Asset& file : files) {
      const std::string name = lower(file.name);
      if (file.url.size() > longest_list_address) continue;
      if (is_checksum_list(name) && shared_.size() < 4) shared_.push_back(file.url);
      if (is_checksum_file(name)) own_.try_emplace(name.substr(0, name.rfind('.')), file.url);
    }
  }

  void describe(const Asset& file, Fields& attributes) const {
    if (file.digest.starts_with("sha256:") && is_sha256(file.digest.substr(7))) {
      attributes.emplace_back("sha256", lower(file.digest.substr(7)));
      return;
    }
    if (const auto own = own_.find(lower(file.name)); own != own_.end()) {
      attributes.emplace_back("checksum_file", own->second);
    }
    if (!shared_.empty() && !is_checksum_list(file.name))
      attributes.emplace_back("checksum_lists", join(shared_, "\n"));
  }

 private:
  Strings shared_;
  std::map<std::string, std::string> own_;  // by the lower-case name of the file that each is for
};

void add_files(const Release& release, Forge forge, const GitRelease& choice, std::vector<Candidate>& candidates) {
  const auto published = feed::parse_date(release.published);
  const auto add = [&](const std::string& identity, const Asset& asset, const std::string& title) -> Candidate& {
    return candidates.emplace_back(Candidate{
        .key = bounded_key(fmt::format("id:{}:release:{}:{}", weir::name_of(forge), release.id.text, identity)),
        .entry = {.title = one_line(title),
                  .download_url = asset.url,
                  .size = std::max<std::int64_t>(asset.size, 0),
                  .published = published,
                  .attributes = {{"release", release.tag}},
                  .media_type = asset.content_type}});
  };
  const ChecksumLists checksums(release.files);
  for (const Asset& file : release.files) {
    Candidate& candidate = add("asset:" + file.id.text, file, file.name);
    candidate.is_wanted_asset = is_wanted_asset(file.name, choice);
    if (file.size > 0) candidate.entry.attributes.emplace_back("size", std::to_string(file.size));
    checksums.describe(file, candidate.entry.attributes);
  }
  if (!choice.source_archives) return;
  for (const Asset& archive : release.sources) {
    add("source:" + archive.format, archive, fmt::format("{}.{}", release.tag, archive.format));
  }
}

}  // namespace

std::string api_origin_of(const std::string& repository_url) {
  const Url url = parse_url(repository_url).value_or(Url{});
  if (url.host == "github.com" || url.host == "www.github.com") return "https://api.github.com:443";
  return url.host == "gitlab.com" || url.host == "www.gitlab.com" ? "https://gitlab.com:443" : url.origin();
}

Result<Repository> find_repository(const std::string& url, std::optional<Forge> forge) {
  std::string origin = api_origin_of(url);
  const bool is_github_com = origin == "https://api.github.com:443";
  if (is_github_com || origin == "https://gitlab.com:443") forge = is_github_com ? Forge::github : Forge::gitlab;
  if (!forge) {
    return fail_as("subscription.git_forge_unknown", Errc::invalid,
                   "set git_release.forge to github or gitlab for this server");
  }
  if (origin.starts_with("https") && origin.ends_with(":443")) origin.resize(origin.size() - 4);

  // What follows the repository, such as /releases or /-/tree/main, is dropped.
  Strings path = split_list(parse_url(url).value_or(Url{}).path, "/");
  path.erase(forge == Forge::github && path.size() > 2 ? path.begin() + 2 : std::ranges::find(path, "-"), path.end());
  if (path.size() < 2) {
    return fail_as("subscription.git_repository_invalid", Errc::invalid,
                   "the address must name an owner and a repository");
  }
  if (path.back().ends_with(".git")) path.back().resize(path.back().size() - 4);
  const auto project = forge == Forge::gitlab ? "/api/v4/projects/" + join(path, "%2F")
                                              : (is_github_com ? "/repos/" : "/api/v3/repos/") + join(path, "/");
  // GitLab's own order is by a date that can be set in the past.
  const char* order = forge == Forge::gitlab ? "&order_by=created_at" : "";
  return Repository{*forge, fmt::format("{}{}/releases?per_page={}{}", origin, project, releases_per_page, order)};
}

bool is_wanted_asset(const std::string& name, const GitRelease& choice) {
  const std::string folded = lower(name);
  const auto platform = first_named<Platform>(folded, platform_tokens);
  const auto architecture = first_named<Architecture>(folded, architecture_tokens);
  const bool is_checksum = is_checksum_list(name) || is_checksum_file(folded);
  return (choice.asset_patterns.empty() ||
          std::ranges::any_of(choice.asset_patterns, [&](auto& pattern) { return fits(pattern, name); })) &&
         (choice.platforms.empty() ||
          (platform && !is_checksum && std::ranges::count(choice.platforms, *platform) > 0)) &&
         (choice.architectures.empty() || !architecture || std::ranges::count(choice.architectures, *architecture) > 0);
}

Result<ReleaseList> read_releases(std::string_view json, Forge forge, const GitRelease& choice, bool has_token) {
  const auto list = TRY(parse_json(json, "the list of releases"));
  if (!list.is_array()) return fail(Errc::failed, "the answer is not a list of releases");
  std::vector<Candidate> candidates;
  for (const auto& entry : list) {
    Release release = TRY(read_release(entry, forge));
    if (release.draft || (release.prerelease && !choice.prereleases)) continue;
    if (candidates.size() + release.files.size() + release.sources.size() > most_release_files) {
      return fail(Errc::failed, "the list of releases has more than {} files", most_release_files);
    }
    const bool needs_api_links = has_token && forge == Forge::github;
    for (Asset& file : release.files) {
      if (!file.public_url.empty() && !needs_api_links) file.url = file.public_url;
    }
    add_files(release, forge, choice, candidates);
  }
  return ReleaseList{std::move(candidates), list.size() >= releases_per_page};
}

std::string find_checksum(std::string_view list, const std::string& file_name, bool is_own_list) {
  for (const std::string& line : split_list(decode_text_file(list), "\r\n")) {
    std::string_view digest = std::string_view(line).substr(0, line.find_first_of(" \t"));
    std::string_view name = trim(std::string_view(line).substr(digest.size()));
    if (const auto close = line.rfind(')');
        istarts_with(line, "SHA2") && line.find('(') < close && close != std::string::npos) {
      name = std::string_view(line).substr(line.find('(') + 1, close - line.find('(') - 1);
      digest = trim(std::string_view(line).substr(line.rfind('=') + 1));
    }
    name.remove_prefix(name.find_last_of("/\\*") + 1);
    if (is_sha256(digest) && (is_own_list || name == file_name)) return lower(digest);
  }
  return {};
}

}  // namespace weir::subscription
