#include "runtime/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <nlohmann/json.hpp>

#include "base/secret.hpp"
#include "base/text.hpp"

namespace weir::log {
namespace {

constexpr auto text_pattern = "%Y-%m-%dT%H:%M:%SZ %l %v";
constexpr auto json_pattern = R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":%v})";
Format line_format = Format::text;

spdlog::logger& logger() {
  static spdlog::logger instance = [] {
    spdlog::logger made("weir", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made.set_pattern(text_pattern, spdlog::pattern_time_type::utc);
    return made;
  }();
  return instance;
}

spdlog::level::level_enum spdlog_level(Level level) {
  constexpr std::array levels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn, spdlog::level::err};
  return levels.at(static_cast<std::size_t>(level));
}

}  // namespace

void set_level(Level level) { logger().set_level(spdlog_level(level)); }

void set_format(Format format) {
  line_format = format;
  logger().set_pattern(format == Format::json ? json_pattern : text_pattern, spdlog::pattern_time_type::utc);
}

void write(Level level, std::string_view message) {
  if (!logger().should_log(spdlog_level(level))) return;
  const std::string line = one_line(mask(message));
  logger().log(spdlog_level(level), line_format == Format::json ? nlohmann::json(line).dump() : line);
}

}  // namespace weir::log
