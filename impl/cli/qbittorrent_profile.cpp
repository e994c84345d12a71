#include "cli/qbittorrent_profile.hpp"

#include <algorithm>

#include "base/json_reader.hpp"
#include "base/url.hpp"
#include "cli/call.hpp"
#include "net/web_fetcher.hpp"

namespace weir::cli {
namespace {

constexpr std::size_t largest_profile_part = 1 << 30;

// `preferences` has the names of the web API.
Result<Profile> complete_profile(Profile profile, const Json& rules, const Json& categories, const Json& preferences) {
  if (!rules.is_object() || !categories.is_object()) {
    return fail(Errc::invalid, "qBittorrent's rules or categories are not a JSON object");
  }
  profile.rules = rules;
  for (const auto& [name, category] : categories.items()) {
    profile.categories.emplace_back(name, text_at(category, category.contains("savePath") ? "savePath" : "save_path"));
  }
  profile.uses_category_paths = text_at(preferences, "auto_tmm_enabled") == "yes";
  const auto most_articles = number_at(preferences, "rss_max_articles_per_feed");
  const auto minutes = std::min<std::int64_t>(number_at(preferences, "rss_refresh_interval"), INT32_MAX);
  for (imports::Feed& feed : profile.tree.feeds) {
    feed.has_dropped_older = std::ssize(feed.articles) >= (most_articles > 0 ? most_articles : 50);
    if (!feed.interval && minutes > 0) feed.interval = minutes * 1min;
  }
  if (rules.empty()) return profile;
  profile.notes.emplace_back(
      text_at(preferences, "rss_auto_downloading_enabled") == "yes"
          ? "Switch off qBittorrent's RSS auto downloader, or both will take what is new."
          : "qBittorrent's RSS auto downloader is switched off, but here its enabled rules run.");
  return profile;
}

// The lines of qBittorrent.conf that matter here.
Json preferences_in(const Path& folder) {
  const Fields names{{"Session\\MaxArticlesPerFeed", "rss_max_articles_per_feed"},
                     {"Session\\RefreshInterval", "rss_refresh_interval"}};
  const auto text = read_file(folder / "qBittorrent.conf").or_else([&](const Error&) {
    return read_file(folder / "qBittorrent.ini");
  });
  Json preferences = Json::object();
  bool is_in_rss = false;
  for (const std::string& line : split_list(decode_text_file(text.value_or("")), "\n")) {
    if (line.starts_with('[')) is_in_rss = line == "[RSS]";
    if (line == "AutoDownloader\\EnableProcessing=true") preferences["rss_auto_downloading_enabled"] = true;
    if (line == "Session\\DisableAutoTMMByDefault=false") preferences["auto_tmm_enabled"] = true;
    const auto name = find_field(names, line.substr(0, line.find('=')));
    if (name && is_in_rss) preferences[std::string(*name)] = line.substr(line.find('=') + 1);
  }
  return preferences;
}

Result<Json> json_in(const Path& file, Json if_missing) {
  if (!std::filesystem::exists(file)) return if_missing;
  return parse_json(decode_text_file(TRY(read_file(file, largest_profile_part))), file.string());
}

std::optional<Path> first_with(const Path& folder, std::initializer_list<const char*> places, const char* file) {
  for (const char* place : places) {
    if (std::filesystem::exists(folder / place / file)) return folder / place;
  }
  return std::nullopt;
}

}  // namespace

Result<Profile> read_profile(const Path& folder, const Path& articles) {
  // As --profile, a container, a home folder and Windows lay them out.
  const auto config =
      first_with(folder, {"", "qBittorrent/config", "config", "qBittorrent", ".config/qBittorrent"}, "rss/feeds.json");
  if (!config) {
    return fail(Errc::invalid,
                "there is no rss/feeds.json in {}\nName qBittorrent's --profile folder, or ~/.config/qBittorrent.",
                folder.string());
  }
  const auto data =
      first_with(*config,
                 {"", "../data", "../data/qBittorrent", "../../.local/share/qBittorrent",
                  "../../.local/share/data/qBittorrent", "../../data/qBittorrent", "../../Local/qBittorrent"},
                 "rss/articles");
  const Path flags = articles.empty() && data ? *data / "rss/articles" : articles;
  if (!std::filesystem::is_directory(flags)) {
    return fail(Errc::invalid,
                "qBittorrent's read flags were not found, and without them old articles would be downloaded "
                "again\nName its rss/articles folder with --articles.");
  }
  Profile profile{.tree = TRY(imports::read_tree(TRY(json_in(*config / "rss/feeds.json", {}))))};
  for (imports::Feed& feed : profile.tree.feeds) {
    std::erase_if(feed.uid, [](unsigned char c) { return std::isxdigit(c) == 0; });
    const Path file = flags / (feed.uid + ".json");
    auto read = imports::read_articles(TRY(json_in(file, Json::array())));
    if (!read) return fail(Errc::invalid, "{}: {}", file.string(), read.error().message);
    feed.articles = *std::move(read);
  }
  std::error_code none_there;
  for (const auto& entry : std::filesystem::directory_iterator(flags / "../../BT_backup", none_there)) {
    if (entry.path().extension() == ".fastresume") profile.info_hashes.push_back(entry.path().stem());
  }
  return complete_profile(std::move(profile), TRY(json_in(*config / "rss/download_rules.json", Json::object())),
                          TRY(json_in(*config / "categories.json", Json::object())), preferences_in(*config));
}

Result<Profile> fetch_profile(std::string url, const std::string& username, const std::string& password) {
  const Spinner spinner("Reading qBittorrent");
  url += url.ends_with('/') ? "api/v2/" : "/api/v2/";
  net::WebFetcher fetcher;
  std::string cookie;
  if (!password.empty()) {
    const auto login = TRY(fetcher.fetch(
        {.url = url + "auth/login", .body = encode_query({{"username", username}, {"password", password}})}));
    cookie = split(login.header("Set-Cookie"), ';').front();
  }
  const auto get = [&](const std::string& route) -> Result<Json> {
    const auto answer = TRY(fetcher.fetch(
        {.url = url + route, .headers = {{"Cookie", cookie}}, .deadline = 5min, .max_bytes = largest_profile_part}));
    if (answer.status == 401 || answer.status == 403) {
      return fail(Errc::invalid,
                  "qBittorrent refused the login\nCheck --username, and type the password with --password -.");
    }
    if (!answer.ok()) return fail(Errc::failed, "{} answered {}", url + route, answer.status);
    return parse_json(answer.body, "the answer of " + url + route);
  };
  Profile profile{.tree = TRY(imports::read_tree(TRY(get("rss/items?withData=true"))))};
  for (const Json& torrent : TRY(get("torrents/info"))) profile.info_hashes.push_back(text_at(torrent, "hash"));
  return complete_profile(std::move(profile), TRY(get("rss/rules")), TRY(get("torrents/categories")),
                          TRY(get("app/preferences")));
}

}  // namespace weir::cli
