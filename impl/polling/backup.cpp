#include "polling/backup.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "store/backup.hpp"

namespace weir::polling {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_packed_file = 256 << 20;

// By its name in a backup.
std::map<std::string, Path> fixed_files_of(const Installation& installation) {
  std::map<std::string, Path> files{{"weir.toml", installation.settings_file}};
  for (const Path& key : {installation.data.api_key_file(), installation.data.vault_key_file()}) {
    files[key.filename()] = key;
  }
  for (const char* name : {"app.yaml", "indexers.yaml", "api-keys.yaml"}) {
    files[name] = installation.settings_file.parent_path() / name;
  }
  return files;
}

Result<store::PackedFiles> pack_files(const Installation& installation, const config::Settings& settings) {
  auto paths = fixed_files_of(installation);
  if (const Path scripts = installation.data.path / settings.scripts_dir; fs::exists(scripts)) {
    for (const auto& entry : fs::recursive_directory_iterator(scripts)) {
      paths[Path("scripts") / entry.path().lexically_relative(scripts)] = entry.path();
    }
  }
  store::PackedFiles files;
  for (const auto& [name, path] : paths) {
    if (fs::is_regular_file(path)) {
      files.push_back(
          {name, static_cast<unsigned>(fs::status(path).permissions()), TRY(read_file(path, largest_packed_file))});
    }
  }
  return files;
}

// So that what root restores belongs to the daemon's user.
void give_to_owner_of(const Path& folder, const Path& path) {
  if (struct stat owner{}; ::stat(folder.c_str(), &owner) == 0) {
    std::ignore = ::lchown(path.c_str(), owner.st_uid, owner.st_gid);
  }
}

Result<> put_back(const store::PackedFile& file, const Path& place, const Path& data, const Path& aside) {
  if (fs::exists(place)) {
    if (read_file(place, largest_packed_file) == file.bytes) return {};
    fs::create_directories((aside / file.name).parent_path());
    fs::copy_file(place, aside / file.name);
    return write_file(fs::canonical(place), file.bytes);
  }
  Path folder;
  for (const Path& name : place.parent_path()) {
    folder /= name;
    if (fs::create_directory(folder)) give_to_owner_of(data, folder);
  }
  TRY(write_file(place, file.bytes, file.mode & 0777));
  give_to_owner_of(data, place);
  return {};
}

Result<Restored> replace_installation(const Installation& installation, const Path& backup, Time now) {
  const config::DataDir& data = installation.data;
  const Fd lock = TRY(data.lock());
  give_to_owner_of(data.path, data.path / "lock");
  const ScratchFolder scratch(data.path);
  const Path unpacked = scratch.path() / "weir.db";
  const auto files = TRY(store::unpack_backup(backup, unpacked));
  auto settings = config::load_settings(installation.settings_file, false);
  for (const auto& file : files) {
    if (file.name == "weir.toml") {
      settings = config::parse_settings(decode_text_file(file.bytes), "the backup's weir.toml");
    }
  }
  const Path scripts = data.path / settings.value_or(config::Settings()).scripts_dir;

  Restored restored{.files = files.size()};
  Path aside = data.path / ("before-restore-" + replace_all(format_rfc3339(now), ":", ""));
  while (!fs::create_directory(aside)) aside += '+';
  fs::permissions(aside, fs::perms::owner_all);
  if (fs::exists(data.database())) {
    for (const std::string name : {"weir.db", "weir.db-wal"}) {
      if (!fs::exists(data.path / name)) continue;
      fs::copy_file(data.path / name, aside / name);
      fs::copy_file(data.path / name, scratch.path() / ("later-" + name));
    }
    restored.carried = store::carry_ledger(scratch.path() / "later-weir.db", unpacked);
  }
  const auto fixed = fixed_files_of(installation);
  for (const auto& file : files) {
    const Path place =
        fixed.contains(file.name) ? fixed.at(file.name) : scripts / Path(file.name).lexically_relative("scripts");
    if (fixed.contains(file.name) || file.name.starts_with("scripts/")) {
      TRY(put_back(file, fs::absolute(place), data.path, aside));
    }
  }
  for (const char* side_file : {"weir.db-wal", "weir.db-shm"}) fs::remove(data.path / side_file);
  give_to_owner_of(data.path, unpacked);
  fs::rename(unpacked, data.database());
  if (fs::is_empty(aside)) fs::remove(aside);
  if (fs::exists(aside)) restored.set_aside = aside;
  TRY(sync_folder(data.path));
  return restored;
}

}  // namespace

Result<std::string> make_backup(const Installation& installation, const config::Settings& settings) try {
  const ScratchFolder scratch(installation.data.path);
  TRY(store::write_backup(installation.data.database(), TRY(pack_files(installation, settings)),
                          scratch.path() / "backup"));
  return read_file(scratch.path() / "backup", INT32_MAX);
} catch (const fs::filesystem_error& fault) {
  return fail(Errc::storage, "{}", fault.what());
}

Result<Restored> restore_backup(const Installation& installation, const Path& backup, Time now) try {
  return replace_installation(installation, backup, now);
} catch (const fs::filesystem_error& fault) {
  return fail(Errc::storage, "{}", fault.what());
}

}  // namespace weir::polling
