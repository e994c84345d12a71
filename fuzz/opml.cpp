#include <algorithm>
#include <set>
#include "imports/tree.hpp"
#include "support/target.hpp"

namespace weir::fuzz {
namespace {

std::set<std::pair<std::string, std::string>> paths_and_addresses(const imports::Tree& tree) {
  std::set<std::pair<std::string, std::string>> all;
  for (const imports::Feed& feed : tree.feeds) all.emplace(feed.path, feed.url);
  for (const std::string& folder : tree.folders) all.emplace(folder, "");
  return all;
}

}  // namespace

void check(std::string_view input) {
  auto tree = imports::read_opml(input);
  if (!tree) return require_readable(tree.error());
  // As an import does, give each feed a name that nothing else in its folder has.
  std::set<std::string> taken(tree->folders.begin(), tree->folders.end());
  for (imports::Feed& feed : tree->feeds) {
    require(feed.path == one_line(feed.path) && feed.url == one_line(feed.url), "names and addresses are one line");
    while (feed.path.empty() || feed.path.ends_with('\\') || !taken.insert(feed.path).second) {
      feed.path += std::to_string(taken.size());
    }
  }
  const auto again = imports::read_opml(imports::write_opml(*tree));
  require(again && paths_and_addresses(*again) == paths_and_addresses(*tree),
          "an export reads back as the same folders, names and addresses");
}

}  // namespace weir::fuzz
