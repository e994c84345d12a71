#pragma once

#include "config/data_dir.hpp"

namespace weir::polling {

// Where one daemon keeps all that a backup holds.
struct Installation {
  config::DataDir data;
  Path settings_file;
};

// The database, both keys, the settings and the scripts, as the bytes of one file. The daemon may be running.
Result<std::string> make_backup(const Installation& installation, const config::Settings& settings);

struct Restored {
  std::size_t files = 0;
  std::optional<Path> set_aside;     // the folder with what was replaced
  Result<std::int64_t> carried = 0;  // downloads that the replaced database had taken since
};

// The daemon must not be running. Nothing changes unless the whole backup is sound, and nothing that is replaced is
// lost.
Result<Restored> restore_backup(const Installation& installation, const Path& backup, Time now);

}  // namespace weir::polling
