#include "feed/size.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace weir::feed {
namespace {

std::optional<int> power_of_1024(std::string_view unit) {
  if (unit.empty() || unit == "b" || unit == "byte" || unit == "bytes") return 0;
  const auto power = std::string_view("kmgtp").find(unit.front());
  const auto rest = unit.substr(1);
  if (power == std::string_view::npos || !(rest.empty() || rest == "b" || rest == "ib" || rest == "o")) return {};
  return static_cast<int>(power) + 1;
}

// The last mark is the decimal one, unless it only groups thousands: 1,234,567 and 1,023 MB, but not 1.023 GB.
std::optional<double> read_amount(std::string number, bool may_have_fraction) {
  std::erase(number, ' ');
  const auto last = number.find_last_of(".,");
  if (last != std::string::npos) {
    const bool in_threes = number.size() - last == 4 && last > 0 && number.front() != '0';
    const bool alone = number.find_first_of(".,") == last;
    const bool repeated = number.find(number[last]) != last;
    if (repeated && !in_threes) return std::nullopt;
    const bool groups = in_threes && (repeated || (alone && (number[last] == ',' || !may_have_fraction)));
    if (!groups) number[last] = ';';
    std::erase_if(number, [](char c) { return c == '.' || c == ','; });
    std::ranges::replace(number, ';', '.');
  }
  return parse_number<double>(number);
}

}  // namespace

std::int64_t parse_size(std::string_view text) {
  constexpr double largest = 1e18;
  if (const auto bytes = parse_number(text)) return std::max<std::int64_t>(*bytes, 0);
  const std::string plain = replace_all(lower(text), "\u00a0", " ");
  const auto unit = std::min(plain.find_first_not_of("0123456789., "), plain.size());
  const auto power = power_of_1024(trim(std::string_view(plain).substr(unit)));
  if (!power) return 0;
  const double bytes = std::ldexp(read_amount(plain.substr(0, unit), *power > 0).value_or(0), 10 * *power);
  return bytes < largest ? std::llround(bytes) : 0;
}

std::optional<Seconds> parse_duration(std::string_view text) {
  const auto parts = split(text.substr(0, text.find('.')), ':');
  if (parts.size() > 3) return std::nullopt;
  Seconds total{};
  for (const auto part : parts) {
    const auto value = parse_number<std::uint32_t>(trim(part));
    if (!value) return std::nullopt;
    total = total * 60 + Seconds(*value);
  }
  return total > 0s ? std::optional(total) : std::nullopt;
}

}  // namespace weir::feed
