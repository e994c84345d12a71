#include "payload/payload.hpp"

#include <cstdint>
#include <cstdlib>

#include "base/text.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace weir::payload;
  for (const auto read : {read_file, read_magnet}) {
    const auto payload = read({reinterpret_cast<const char*>(data), size});
    if (!weir::is_utf8(payload ? payload->name : payload.error().message)) std::abort();
    if (!payload) continue;
    if (payload->size < 0 || payload->info_hash.size() != (payload->kind == Kind::nzb ? 0 : 40)) std::abort();
    // The outbox keeps the bytes and reads them again. Escaping may have made a magnet too long for that.
    const auto again = read(payload->bytes);
    if (again ? again->info_hash != payload->info_hash : payload->bytes.size() <= size) std::abort();
  }
  return 0;
}
