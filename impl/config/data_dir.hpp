#pragma once

#include "config/settings.hpp"
#include "runtime/files.hpp"

namespace weir::config {

// The value of a variable, unless it is unset or empty.
std::optional<std::string> environment(const char* name);

// The folder that holds everything a daemon stores.
struct DataDir {
  Path path;

  // The one that was asked for, else WEIR_DATA_DIR, else weir under the XDG data folder.
  static Result<DataDir> choose(const std::string& asked);
  // The same, but the system service's if this user has none and named none.
  static Result<DataDir> find(const std::string& asked);

  Path database() const { return path / "weir.db"; }
  Path downloads() const { return path / "downloads"; }
  Path vault_key_file() const { return path / "vault-key"; }
  Path api_key_file() const { return path / "api-key"; }
  Path address_file() const { return path / "address"; }  // where the daemon last listened
  bool is_service() const;

  // Creates the folder, and keeps other daemons out of it for as long as the result lives.
  Result<Fd> lock() const;
  // WEIR_API_KEY, else the stored key, which is made on first use.
  Result<std::string> api_key() const;
};

// The file that was asked for. Else weir.toml in the data folder, or else under the XDG configuration folder.
Path choose_settings_file(const std::string& asked, const DataDir& data);
// A file that was not asked for need not exist.
Result<Settings> load_settings(const Path& file, bool was_asked_for);

}  // namespace weir::config
