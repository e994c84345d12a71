#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weir::release {

// What a release name says about itself.
struct Name {
  std::string title;  // what stands before the episode or air date, without a leading [group]; empty with neither
  int season = 0;
  std::vector<int> episodes;  // ascending; a range is spelled out
  std::optional<std::chrono::year_month_day> air_date;
  bool proper = false;
  bool repack = false;
};

// Only the first 1,024 bytes are read.
Name parse_name(std::string_view name);

// One spelling for all the ways to write a show's title: without case, accents, punctuation, "and" or a year.
std::string series_key(std::string_view title);

}  // namespace weir::release
