#pragma once

#include <string_view>

namespace weir::release {

// A name without what sites, file systems and fansub groups put around it.
struct Unwrapped {
  std::string_view text;
  std::string_view group;  // of a leading [Group]
  bool is_dated = false;   // a leading 260921 was taken off
};
Unwrapped unwrap(std::string_view name);

// Whether it has one of the Chinese words for Chinese sound or subtitles.
bool names_chinese(std::string_view name);

}  // namespace weir::release
