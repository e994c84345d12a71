#pragma once

#include <functional>
#include <map>
#include <variant>

#include "feed/feed.hpp"

// The other two documents that a Newznab or Torznab indexer answers with.
namespace weir::feed {

struct Category {
  int id = 0;
  std::string name;
  int parent = 0;  // 0 at the top

  bool operator==(const Category&) const = default;
};

struct Caps {
  std::string title;
  std::optional<int> max_limit;  // the largest page
  // The available functions by their `t` value (search, tvsearch, movie, music, book), each with its parameters.
  std::map<std::string, Strings> searches;
  std::vector<Category> categories;  // each parent before its children
};

struct ApiError {
  int code = 0;
  std::string description;  // as sent, so it may hold the key

  std::string message() const;  // safe to log and show
};

using Document = std::variant<Feed, Caps, ApiError>;

// Gets each item as it is read, in place of Feed::items, so that they are never all in memory.
using TakeItem = std::function<void(Item&&)>;
Result<Document> read_document(std::string_view bytes, const Origin& origin = {}, const TakeItem& take = {});

}  // namespace weir::feed
