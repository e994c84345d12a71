#include "conformance/harness/data.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <filesystem>
#include <sstream>

#include "conformance/harness/process.hpp"

namespace conform {

std::string data_path(const std::string& relative) {
  if (const char* chosen = std::getenv("WEIR_CONFORM_DATA")) return std::string(chosen) + "/" + relative;
  const std::string installed = program_folder() + "/../share/weir-conform/";
  return (std::filesystem::exists(installed) ? installed : WEIR_SOURCE_DIR "/") + relative;
}

Json read_toml(const std::string& file) {
  try {
    std::ostringstream json;
    json << toml::json_formatter(toml::parse(mocks::read_file(file)));
    return Json::parse(json.str());
  } catch (const toml::parse_error& error) {
    throw std::runtime_error(fmt::format("{}:{}: {}", file, error.source().begin.line, error.description()));
  }
}

void check_shape(const Json& value, const Json& shape, const std::string& file, const std::string& key) {
  if (!shape.exists()) throw std::runtime_error(file + ": unknown key " + key);
  if (shape.type() == "null") return;
  if (value.type() != shape.type()) {
    throw std::runtime_error(fmt::format("{}: {} must be of type {}, not {}", file, key, shape.type(), value.type()));
  }
  if (shape.type() == "array") {
    for (const Json& entry : value.items()) check_shape(entry, shape.at(0), file, key);
  } else if (shape.type() == "object") {
    for (const std::string& member : value.keys()) {
      check_shape(value[member], shape[member].otherwise(shape["*"]), file, key.empty() ? member : key + "." + member);
    }
  }
}

}  // namespace conform
