#include <algorithm>
#include <cstdlib>

#include "feed/feed.hpp"
#include "mocks/feed_mutator.hpp"

namespace {

bool is_clean(std::string_view text) {
  const auto is_control = [](unsigned char c) { return c < ' ' && c != '\t' && c != '\n' && c != '\r'; };
  return weir::is_utf8(text) && weir::trim(text) == text && std::ranges::none_of(text, is_control);
}

}  // namespace

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t largest);

// The system's pugixml gives the fuzzer no coverage to steer by, so half of all mutations keep the XML in shape.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t largest,
                                               unsigned seed) {
  if (seed % 2 == 0) return LLVMFuzzerMutate(data, size, largest);
  char* text = reinterpret_cast<char*>(data);
  return mocks::mutate_feed({text, size}, seed, largest).copy(text, largest);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto feed = weir::feed::read_feed({reinterpret_cast<const char*>(data), size}, {.url = "http://h.example/a/b"});
  if (!feed) {
    if (!weir::is_utf8(feed.error().message)) std::abort();
    return 0;
  }
  for (const auto& item : feed->items) {
    const std::string_view texts[] = {item.title, item.guid, item.download_url, item.link, item.description};
    if (item.size < 0 || !std::ranges::all_of(texts, is_clean)) std::abort();
  }
  return 0;
}
