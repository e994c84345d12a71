#pragma once

#include <string>

namespace weir::config {

// One [clients.NAME] table.
struct ClientSettings {
  std::string name;
  std::string type;
  std::string url;
  std::string username;
  std::string password;
  std::string api_key;
  std::string path;  // of a folder
};

}  // namespace weir::config
