#include <cstdint>
#include <cstdlib>

#include "imports/tree.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace weir::imports;
  auto tree = read_opml({reinterpret_cast<const char*>(data), size});
  if (!tree) return 0;
  for (std::size_t at = 0; at < tree->feeds.size(); ++at) tree->feeds[at].path = "feed " + std::to_string(at);
  const auto again = read_opml(write_opml({.feeds = tree->feeds}));
  if (!again || again->feeds.size() != tree->feeds.size()) std::abort();
  return 0;
}
