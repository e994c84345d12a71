#pragma once

#include <nlohmann/json_fwd.hpp>

#include "feed/feed.hpp"

// What another program hands over.
namespace weir::imports {

struct Article {
  feed::Item entry;  // its guid, title, links and date
  bool read = false;
};

struct Feed {
  std::string path;  // Folder\Name, or Folder\ and the empty text for a feed that is to be named after its host
  std::string url;
  std::string uid;  // the other program's
  std::optional<Seconds> interval;
  std::vector<Article> articles;
  bool has_dropped_older = false;  // it kept only its newest articles, and has dealt with the older ones
};

struct Tree {
  Strings folders;
  std::vector<Feed> feeds;
};

// Everything in a folder repeats its path, so a reader refuses one that is too deep or too long.
Result<> check_folder(std::string_view path, int depth);

// qBittorrent's rss/feeds.json, or the answer of its rss/items.
Result<Tree> read_tree(const nlohmann::json& root);
// A file in its rss/articles/.
Result<std::vector<Article>> read_articles(const nlohmann::json& list);

// A feed as qBittorrent writes it, with its path and hasDroppedOlder. This is what POST /api/v1/import takes.
Result<Feed> read_feed(const nlohmann::json& object);
nlohmann::json write_feed(const Feed& feed);

Result<Tree> read_opml(std::string_view bytes);
std::string write_opml(const Tree& tree);

}  // namespace weir::imports
