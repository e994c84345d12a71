#include "config/data_dir.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/crypto.hpp"

namespace weir::config {
namespace {

// Where weir.service keeps these.
constexpr auto service_data = "/var/lib/weir";
constexpr auto service_settings = "/etc/weir/weir.toml";

std::optional<Path> xdg_folder(const char* variable, const char* under_home) {
  if (const auto own = environment(variable)) return Path(*own) / "weir";
  if (const auto home = environment("HOME")) return Path(*home) / under_home / "weir";
  return std::nullopt;
}

bool is_there(const Path& file) { return ::access(file.c_str(), F_OK) == 0; }

}  // namespace

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || trim(value).empty()) return std::nullopt;
  return std::string(trim(value));
}

Result<DataDir> DataDir::choose(const std::string& asked) {
  const std::string named = asked.empty() ? environment("WEIR_DATA_DIR").value_or("") : asked;
  const auto path = named.empty() ? xdg_folder("XDG_DATA_HOME", ".local/share") : Path(named);
  if (!path) return fail(Errc::invalid, "HOME is not set, so name a data folder with --data-dir");
  return DataDir{std::filesystem::absolute(*path).lexically_normal()};
}

Result<DataDir> DataDir::find(const std::string& asked) {
  auto own = choose(asked);
  const bool is_chosen = !asked.empty() || environment("WEIR_DATA_DIR") || (own && is_there(own->path));
  return is_chosen || !is_there(service_data) ? own : DataDir{service_data};
}

bool DataDir::is_service() const { return path / "" == Path(service_data) / ""; }

Result<Fd> DataDir::lock() const {
  TRY(make_folder(path));
  Fd file(::open((path / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (file.get() < 0) return fail_with_errno("write in", path);
  if (::flock(file.get(), LOCK_EX | LOCK_NB) == 0) return file;
  if (errno != EWOULDBLOCK) return fail_with_errno("lock", path);
  return fail(Errc::conflict, "another weir is already running on the data folder {}", path.string());
}

Result<std::string> DataDir::api_key() const {
  if (const auto key = environment("WEIR_API_KEY")) return *key;
  if (is_there(api_key_file())) {
    const std::string stored(trim(decode_text_file(TRY(read_file(api_key_file())))));
    if (!stored.empty()) return stored;
  }
  const std::string key = to_hex(random_bytes(24));
  ::unlink(api_key_file().c_str());  // an empty file would keep its own mode
  TRY(write_file(api_key_file(), key + '\n', 0600));
  return key;
}

Path choose_settings_file(const std::string& asked, const DataDir& data) {
  if (!asked.empty()) return asked;
  if (data.is_service() && is_there(service_settings)) return service_settings;
  const auto personal = xdg_folder("XDG_CONFIG_HOME", ".config").value_or(data.path) / "weir.toml";
  return !is_there(data.path / "weir.toml") && is_there(personal) ? personal : data.path / "weir.toml";
}

Result<Settings> load_settings(const Path& file, bool was_asked_for) {
  const auto text = was_asked_for || is_there(file) ? TRY(read_file(file)) : "";
  Settings settings = TRY(parse_settings(decode_text_file(text), file.string()));
  if (const auto proxy = environment("TYPHON_ANNOUNCE_PROXY")) {
    if (const auto usable = check_proxy(*proxy); !usable) {
      return fail(Errc::invalid, "TYPHON_ANNOUNCE_PROXY {}", usable.error().message);
    }
    settings.fallback_proxy = *proxy;
  }
  return settings;
}

}  // namespace weir::config
