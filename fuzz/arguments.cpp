#include "base/text.hpp"
#include "subscription/subscription.hpp"
#include "support/target.hpp"

namespace weir::fuzz {

void check(std::string_view input) {
  const auto arguments = subscription::split_arguments(input);
  if (!arguments) return;
  std::string line;
  for (const std::string& argument : *arguments) line += "'" + replace_all(argument, "'", R"('"'"')") + "' ";
  require(subscription::split_arguments(line) == *arguments, "arguments that are quoted and joined split as before");
}

}  // namespace weir::fuzz
