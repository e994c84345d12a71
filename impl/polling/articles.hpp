#pragma once

#include "polling/pipeline.hpp"
#include "store/items.hpp"

namespace weir::polling {

struct Article {
  store::Item item;
  std::optional<store::Grab> grab;  // the one that the ledger has for it
};

Article with_grab(store::Sql& sql, const store::Source& source, store::Item item);

// Short enough to type and, unlike a guid, it holds no passkey.
std::string article_id(store::Id feed, std::string_view guid);

// Each part that is set narrows it. Letter case never counts.
struct ArticleQuery {
  std::vector<store::Id> feeds;
  bool only_unread = false;
  std::string in_title;
  std::string named;  // by its id, guid or whole title
  std::size_t limit = SIZE_MAX;
};

struct FoundArticles {
  std::size_t total = 0;
  std::vector<Article> newest;
  std::map<store::Id, store::Source> feeds;
};

Result<FoundArticles> find_articles(store::Sql& sql, const ArticleQuery& query);

// One article, or with no guid all of them. Returns how many were unread.
std::int64_t mark_read(store::Sql& sql, const store::Source& source, const std::optional<std::string>& guid);

// Past the rules and the ledger. Both wait for one attempt, and leave nothing queued if it fails.
Result<store::Grab> download_article(Pipeline& pipeline, store::Id feed, const std::string& guid,
                                     const AddOptions& options);
// A magnet, a bare info hash or an address, which the admin wrote.
Result<store::Grab> download_link(Pipeline& pipeline, const std::string& link, const AddOptions& options);
Result<store::Grab> download_file(Pipeline& pipeline, std::string_view bytes, const AddOptions& options);

}  // namespace weir::polling
