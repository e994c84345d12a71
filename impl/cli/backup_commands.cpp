#include "cli/call.hpp"
#include "polling/backup.hpp"
#include "runtime/system_clock.hpp"

namespace weir::cli {
namespace {

// From the daemon, or from its folder if it is not running.
Result<std::string> backup_bytes(Call& call) {
  call.waiting_for = "Copying the database";
  auto response = call.exchange("GET", "/api/v1/backup", nullptr);
  if (response) return std::move(response->body);
  const auto data = TRY(config::DataDir::find(call.text("--data-dir")));
  const bool is_elsewhere = config::environment("WEIR_URL") && !call.has("--data-dir");
  if (call.status() != Exit::no_daemon || is_elsewhere || !std::filesystem::exists(data.database())) {
    return fail(response.error());
  }
  const Path settings_file = config::choose_settings_file(call.text("--config"), data);
  return polling::make_backup({data, settings_file}, TRY(config::load_settings(settings_file, call.has("--config"))));
}

Result<> write_backup(Call& call) {
  const Path file = std::filesystem::absolute(call.text("FILE"));
  const bool is_piped = call.text("FILE") == "-";
  if (is_piped && call.screen.columns > 0) {
    return call.stop(Exit::usage, "a backup is not text\nName a file, or pipe it.");
  }
  if (!is_piped && std::filesystem::exists(file)) {
    if (!std::filesystem::is_regular_file(file)) return call.stop(Exit::usage, file.string() + " is not a file");
    TRY(call.confirm(fmt::format("Replace {}, which has {}?", file.string(),
                                 show_size(static_cast<std::int64_t>(std::filesystem::file_size(file))))));
  }
  const std::string bytes = TRY(backup_bytes(call));
  if (is_piped) {
    fmt::print("{}", bytes);
    return {};
  }
  const ScratchFolder scratch(file.parent_path());  // so that a full disk spoils no earlier backup
  TRY(write_file(scratch.path() / "backup", bytes, 0600));
  std::filesystem::rename(scratch.path() / "backup", file);
  TRY(sync_folder(file.parent_path()));
  return call.done(
      {{"file", file.string()}, {"bytes", bytes.size()}},
      fmt::format("Wrote {} to {}. It holds your keys and passkeys.", show_size(std::ssize(bytes)), file.string()));
}

Result<> read_backup(Call& call) {
  const auto data = TRY(config::DataDir::find(call.text("--data-dir")));
  if (!std::filesystem::is_regular_file(call.text("FILE"))) {
    return call.stop(Exit::not_found, "there is no file " + call.text("FILE"));
  }
  if (const auto lock = data.lock(); !lock) {
    return fail(lock.error().code, "{}\nStop the daemon, and run this as a user who can write there.",
                lock.error().message);
  }
  if (std::filesystem::exists(data.database())) {
    const auto size = static_cast<std::int64_t>(std::filesystem::file_size(data.database()));
    TRY(call.confirm(
        fmt::format("Replace the database in {}, which has {}? A copy is kept.", data.path.string(), show_size(size))));
  }
  // Never the settings under ~/.config, which other data folders share.
  const Path settings_file = call.has("--config") || data.is_service()
                                 ? config::choose_settings_file(call.text("--config"), data)
                                 : data.path / "weir.toml";
  const auto restored = [&] {
    const Spinner spinner("Checking the backup");
    return polling::restore_backup({data, settings_file}, call.text("FILE"), SystemClock().now());
  }();
  if (!restored) return fail(restored.error());
  const auto carried = restored->carried.value_or(0);
  TRY(call.done({{"data_dir", data.path.string()},
                 {"files", restored->files},
                 {"carried", carried},
                 {"set_aside", restored->set_aside.value_or("").string()}},
                fmt::format("Restored the database and {} to {}",
                            counted(static_cast<std::int64_t>(restored->files), "file"), data.path.string())));
  if (restored->set_aside) call.say("What was there is in " + restored->set_aside->string());
  if (carried > 0) call.say(counted(carried, "download") + " taken since the backup will not be taken again");
  if (!restored->carried) {
    call.say("What was taken since the backup may be taken again: " + restored->carried.error().message, Style::yellow);
  }
  return {};
}

}  // namespace

Commands backup_commands() {
  return {
      {"backup", "Write the database, keys, settings and scripts to one file; the daemon may be running", write_backup,
       Options{{"FILE", Value::path, "The file, or - for standard output"}, local_options().front()} +
           confirm_options(),
       "weir backup weir.backup"},
      {"restore", "Put a backup in place; the daemon must be stopped", read_backup,
       Options{{"FILE", Value::path, "The backup"}, confirm_options().front(), remote_options().front()} +
           local_options(),
       "weir restore weir.backup"}};
}

}  // namespace weir::cli
