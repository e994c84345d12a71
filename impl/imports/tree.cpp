#include "imports/tree.hpp"

#include "base/json_reader.hpp"
#include "base/url.hpp"
#include "feed/date.hpp"

namespace weir::imports {
namespace {

using Json = nlohmann::json;

Result<> read_folder(const Json& folder, const std::string& prefix, int depth, Tree& tree) {
  if (!folder.is_object()) return fail(Errc::invalid, "\"{}\" is not a folder of feeds", prefix);
  TRY(check_folder(prefix, depth));
  for (const auto& [name, child] : folder.items()) {
    if (!child.is_string() && text_member(child, "url").empty() && text_member(child, "uid").empty()) {
      tree.folders.push_back(prefix + name);
      TRY(read_folder(child, prefix + name + '\\', depth + 1, tree));
      continue;
    }
    Feed feed = child.is_string() ? Feed{.url = child} : TRY(read_feed(child));
    feed.path = prefix + (is_http_url(name) ? "" : name);  // until its first fetch, a feed's name is its passkey
    tree.feeds.push_back(std::move(feed));
  }
  return {};
}

}  // namespace

Result<> check_folder(std::string_view path, int depth) {
  constexpr int deepest = 30;
  constexpr std::size_t longest = 1024;
  if (depth > deepest) return fail(Errc::invalid, "folders nest deeper than {} levels", deepest);
  if (path.size() <= longest) return {};
  return fail(Errc::invalid, "the path of the folder \"{}…\" is longer than {} bytes", one_line(truncate(path, 40)),
              longest);
}

Result<Tree> read_tree(const Json& root) {
  Tree tree;
  TRY(read_folder(root, "", 0, tree));
  return tree;
}

Result<std::vector<Article>> read_articles(const Json& list) {
  if (!list.is_array()) return fail(Errc::invalid, "the articles are not a list");
  std::vector<Article> articles;
  for (const Json& article : list) {
    const auto line = [&](const char* key) { return std::string(trim(one_line(text_member(article, key)))); };
    if (line("id").empty()) return fail(Errc::invalid, "an article has no id");
    articles.push_back({{.title = line("title"),
                         .guid = line("id"),
                         .download_url = line("torrentURL"),
                         .link = line("link"),
                         .published = feed::parse_date(line("date"))},
                        member_of(article, "isRead") == true});
  }
  return articles;
}

Result<Feed> read_feed(const Json& object) {
  Feed feed{.path = text_member(object, "path"),
            .url = std::string(trim(text_member(object, "url"))),
            .uid = text_member(object, "uid"),
            .has_dropped_older = member_of(object, "hasDroppedOlder") == true};
  if (const Json& seconds = member_of(object, "refreshInterval"); seconds.is_number() && seconds.get<double>() >= 1) {
    feed.interval = Seconds(static_cast<int>(std::min<double>(seconds.get<double>(), INT32_MAX)));
  }
  if (!member_of(object, "articles").is_null()) feed.articles = TRY(read_articles(object.at("articles")));
  return feed;
}

Json write_feed(const Feed& feed) {
  Json articles = Json::array();
  for (const auto& [entry, read] : feed.articles) {
    articles.push_back({{"id", entry.guid},
                        {"title", entry.title},
                        {"torrentURL", entry.download_url},
                        {"link", entry.link},
                        {"date", entry.published ? format_rfc3339(*entry.published) : ""},
                        {"isRead", read}});
  }
  return {{"path", feed.path},
          {"url", feed.url},
          {"refreshInterval", feed.interval.value_or(0s).count()},
          {"hasDroppedOlder", feed.has_dropped_older},
          {"articles", std::move(articles)}};
}

}  // namespace weir::imports
