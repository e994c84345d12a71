#include <cstdlib>

#include "base/text.hpp"
#include "subscription/subscription.hpp"

// Arguments that are quoted and joined again split as before.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace weir;
  const auto arguments = subscription::split_arguments({reinterpret_cast<const char*>(data), size});
  if (!arguments) return 0;
  std::string line;
  for (const std::string& argument : *arguments) line += "'" + replace_all(argument, "'", R"('"'"')") + "' ";
  if (subscription::split_arguments(line) != *arguments) std::abort();
  return 0;
}
