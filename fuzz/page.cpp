#include "gateway/page.hpp"

#include <cstdlib>

// The input as an indexer's answer, and as a damaged cache entry.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace weir::gateway;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  if (const auto cached = decode_page(std::string(bytes))) {
    for (const Stub& stub : cached->hits) decode_hit(stub);
  }
  auto feed = weir::feed::read_feed(bytes);
  if (!feed) return 0;
  const Page page = make_page(*std::move(feed), {}, std::nullopt, false, Redactor("harbour"));
  if (page.bytes->find("harbour") != std::string::npos) std::abort();
  return 0;
}
