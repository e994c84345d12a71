// Times the parser on the names on standard input, one on each line.
#include <fmt/core.h>

#include <ctime>
#include <iostream>

#include "release/name.hpp"

int main() {
  std::vector<std::string> names;
  for (std::string line; std::getline(std::cin, line);) names.push_back(line);
  std::size_t parsed = 0, titled = 0;
  const std::clock_t start = std::clock();
  for (; !names.empty() && parsed < 500'000; ++parsed) {
    titled += weir::release::parse_name(names[parsed % names.size()]).title.empty() ? 0 : 1;
  }
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  fmt::print("{:.0f} names a second; {} of {} have a title\n", static_cast<double>(parsed) / seconds, titled, parsed);
}
