#include "gateway/page.hpp"

#include <cstdlib>

// The input as an indexer's answer, and as a damaged cache entry.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace weir::gateway;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  decode_page(bytes);
  auto feed = weir::feed::read_feed(bytes);
  if (!feed) return 0;
  const Page page = make_page(*std::move(feed), {}, std::nullopt, false, Redactor("harbour"));
  const std::string stored = encode_page(page);
  if (decode_page(stored) != page || stored.find("harbour") != std::string::npos) std::abort();
  return 0;
}
