#pragma once

#include <variant>

#include "polling/pipeline.hpp"

// The tree of folders and rule feeds. A path is written Folder\Name. Each operation is one transaction.
namespace weir::polling {

// A feed, by its id or by its path.
using FeedRef = std::variant<store::Id, std::string>;

struct FeedEdit {
  std::optional<std::string> path;
  std::optional<std::string> url;
  std::optional<Seconds> interval;
};

// With no path, the feed is named after its host.
Result<store::Source> add_feed(Pipeline& pipeline, const FeedEdit& feed);
Result<store::Source> edit_feed(Pipeline& pipeline, const FeedRef& feed, const FeedEdit& edit);
Result<> add_folder(Pipeline& pipeline, const std::string& path);
// These two take a feed, or a folder with all that is in it.
Result<> move_item(Pipeline& pipeline, const std::string& from, const std::string& to);
Result<> remove_item(Pipeline& pipeline, const std::string& path);
Result<store::Source> remove_feed(Pipeline& pipeline, store::Id id);

// The same two within a transaction of the caller's, who then tells the scheduler.
Result<store::Source> insert_feed(store::Sql& sql, FeedEdit feed, const config::RssSettings& rss);
Result<> insert_folder(store::Sql& sql, const std::string& path);

// With a number after it, if it is taken.
std::string free_path(store::Sql& sql, const std::string& wanted);
Result<store::Source> find_feed(store::Sql& sql, const FeedRef& feed);
// The feed at this path, or those in this folder. The empty path is the root.
Result<std::vector<store::Source>> feeds_at(store::Sql& sql, const std::string& path);

// Returns how many feeds there are to refresh.
Result<std::size_t> refresh_in_background(Pipeline& pipeline, const std::string& path);
// Returns after the fetch, the rules and the first attempt at what they took.
Result<> refresh_now(Pipeline& pipeline, store::Id id);
// Errc::conflict while [rss] enabled is false.
Result<> check_enabled(const Pipeline& pipeline);

}  // namespace weir::polling
