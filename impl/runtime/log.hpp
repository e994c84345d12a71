#pragma once

#include <fmt/core.h>

#include <string_view>

namespace weir::log {

enum class Level { debug, info, warning, error };
enum class Format { text, json };

void set_level(Level level);
// Call it before there are other threads.
void set_format(Format format);
// One line on stderr, with addresses and secrets masked and no control characters.
void write(Level level, std::string_view message);

template <class... Args>
void info(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::info, fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
void warning(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::warning, fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
void error(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::error, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace weir::log
