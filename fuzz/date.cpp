#include "feed/date.hpp"
#include "support/target.hpp"

namespace weir::fuzz {

void check(std::string_view input) {
  const auto time = feed::parse_date(input);
  const auto again = time ? feed::parse_date(format_rfc2822(*time)) : std::nullopt;
  require(!again || again == time, "a date that Weir writes never reads back as another");
}

}  // namespace weir::fuzz
