#include <cstdint>
#include <cstdlib>

#include "api/common/json_api.hpp"
#include "imports/rule_changes.hpp"

// An array of qBittorrent's tree of feeds and one of its rules.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace weir::imports;
  const auto input = weir::api::parse_json({reinterpret_cast<const char*>(data), size}, "input");
  if (!input || !input->is_array() || input->size() != 2) return 0;
  const Tree tree = read_tree(input->at(0)).value_or(Tree());
  for (const Feed& feed : tree.feeds) {
    const auto sent = read_feed(write_feed(feed));
    if (!sent || sent->articles.size() != feed.articles.size()) std::abort();
  }
  const AdoptedRule adopted = adopt_rule(input->at(1), tree);
  if (adopted.document.is_null() && adopted.changes.empty()) std::abort();
  return 0;
}
