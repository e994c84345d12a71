#include "feed/date.hpp"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto time = weir::feed::parse_date({reinterpret_cast<const char*>(data), size});
  const auto again = time ? weir::feed::parse_date(weir::format_rfc2822(*time)) : std::nullopt;
  if (again && again != time) std::abort();
  return 0;
}
