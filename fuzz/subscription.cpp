#include <cstdlib>

#include "base/json_reader.hpp"
#include "subscription/verdict.hpp"

// A document that may be saved reads back the same, is due in the future, and can judge.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace weir;
  using namespace weir::subscription;
  const auto read = parse_json({reinterpret_cast<const char*>(data), size}, "the input").and_then(read_subscription);
  if (!read || !check_subscription(*read, 5min)) return 0;
  const auto stored = nlohmann::json::parse(write_subscription(*read).dump());
  if (write_subscription(read_subscription(stored).value()) != stored) std::abort();
  const Time now(Seconds(1'800'000'000));
  if (next_run(*read, read->name, static_cast<int>(size % 40), now) <= now) std::abort();
  Judge::compile(*read).value().reason_to_skip({.entry = {.title = read->name}}, false);
  return 0;
}
