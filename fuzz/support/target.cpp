#include "support/target.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "base/text.hpp"

namespace weir::fuzz {

void require(bool holds, std::string_view invariant) {
  if (holds) return;
  fmt::print(stderr, "Broken invariant: {}\n", invariant);
  std::abort();
}

void require_equal(std::string_view got, std::string_view wanted, std::string_view invariant) {
  if (got != wanted) require(false, fmt::format("{}\n     got: {}\n  wanted: {}", invariant, got, wanted));
}

void require_readable(const Error& error) {
  if (error.message.empty() || !is_utf8(error.message)) require(false, "an error says why, in UTF-8: " + error.message);
}

std::string_view take(std::string_view& input, std::string_view separator) {
  const std::string_view first = input.substr(0, input.find(separator));
  input.remove_prefix(std::min(first.size() + separator.size(), input.size()));
  return first;
}

}  // namespace weir::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  weir::fuzz::check({reinterpret_cast<const char*>(data), size});
  return 0;
}
