#pragma once

#include <nlohmann/json.hpp>

// Private to this folder. Like qBittorrent, these read what is missing or of another type as nothing.
namespace weir::imports {

using Json = nlohmann::json;

inline const Json& member_of(const Json& object, const char* key) {
  static const Json null;
  return object.contains(key) ? object.at(key) : null;
}

inline std::string text_member(const Json& object, const char* key) {
  return member_of(object, key).is_string() ? object.at(key).get<std::string>() : "";
}

}  // namespace weir::imports
