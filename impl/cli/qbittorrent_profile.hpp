#pragma once

#include <nlohmann/json.hpp>

#include "imports/tree.hpp"
#include "runtime/files.hpp"

namespace weir::cli {

// All that another program knows about feeds.
struct Profile {
  std::string program = "qBittorrent";
  imports::Tree tree;
  nlohmann::json rules = nlohmann::json::object();  // by name
  Fields categories;                                // names and save paths
  Strings info_hashes;
  bool uses_category_paths = false;
  Strings notes;  // for the person who imports it
};

// From the files of qBittorrent, which are only read. With no `articles`, it looks where qBittorrent keeps them.
Result<Profile> read_profile(const Path& folder, const Path& articles);
// From its web API.
Result<Profile> fetch_profile(std::string url, const std::string& username, const std::string& password);

}  // namespace weir::cli
