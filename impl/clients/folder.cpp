#include "clients/folder.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

#include "base/crypto.hpp"
#include "payload/nzb_password.hpp"

namespace weir::clients {
namespace {

std::string extension_for(const Handover& handover) {
  switch (handover.payload.kind) {
    case payload::Kind::torrent: return ".torrent";
    case payload::Kind::magnet: return ".magnet";
    case payload::Kind::nzb: return ".nzb";
    case payload::Kind::file: break;
  }
  return std::string(extension_of(handover.title));
}

// False with EEXIST if the name is taken. NFS and some FUSE file systems lack the flag, and say EINVAL.
bool rename_to_free_name(const Path& from, const Path& to) {
  if (::renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return true;
  if (errno != EINVAL) return false;
  if (::faccessat(AT_FDCWD, to.c_str(), F_OK, AT_SYMLINK_NOFOLLOW) != 0) return ::rename(from.c_str(), to.c_str()) == 0;
  errno = EEXIST;
  return false;
}

// A watch folder has no other way to be told an archive's password.
std::string contents_for(const Handover& handover) {
  const std::string& password = handover.options.password;
  const bool is_locked = handover.payload.kind == payload::Kind::nzb && !password.empty();
  return is_locked ? payload::with_password(handover.payload.bytes, password) : handover.payload.bytes;
}

bool holds_bytes(const Path& file, const std::string& bytes) {
  std::error_code error;
  return std::filesystem::file_size(file, error) == bytes.size() && read_file(file) == bytes;
}

}  // namespace

Path Folder::staged_path(const Handover& handover) const {
  return root_ / handover.options.save_path / (".weir-" + handover.key + ".part");
}

Path Folder::target_path(const Handover& handover, int copy) const {
  const auto extension = extension_for(handover);
  std::string_view title = handover.title;
  if (lower(title).ends_with(lower(extension))) title.remove_suffix(extension.size());
  const auto counter = copy > 1 ? fmt::format(" ({})", copy) : "";
  return root_ / handover.options.save_path / (file_name_for(title) + counter + extension);
}

Result<> Folder::prepare(const Handover& handover) {
  const Path staged = staged_path(handover);
  if (handover.payload.kind == payload::Kind::file) {
    if (::access(staged.c_str(), F_OK) == 0) return {};
    return fail(Errc::not_found, "the downloaded file {} is gone", staged.string());
  }
  TRY(make_folder(staged.parent_path()));
  Fd file = TRY(start_file(staged, contents_for(handover)));
  ::sync_file_range(file.get(), 0, 0, SYNC_FILE_RANGE_WRITE);  // so that one commit of the file system covers the batch
  unsynced_files_.emplace_back(staged, std::move(file));
  unsynced_folders_.insert(staged.parent_path());
  return {};
}

Result<> Folder::sync() {
  const auto folders = std::exchange(unsynced_folders_, {});
  for (const auto& [path, file] : std::exchange(unsynced_files_, {})) {
    if (::fsync(file.get()) != 0) return fail_with_errno("write", path);
  }
  for (const Path& folder : folders) TRY(sync_folder(folder));
  return {};
}

Result<Receipt> Folder::add(const Handover& handover) {
  const Path staged = staged_path(handover);
  const bool may_be_there = !handover.again && handover.payload.kind != payload::Kind::file;
  for (int copy = 1;; ++copy) {
    const Path target = target_path(handover, copy);
    if (rename_to_free_name(staged, target)) {
      unsynced_folders_.insert(staged.parent_path());
      return Receipt::added;
    }
    if (errno != EEXIST) return fail_with_errno("create", target);
    if (may_be_there && holds_bytes(target, contents_for(handover))) {
      discard(handover);
      return Receipt::already_there;
    }
  }
}

Result<bool> Folder::has(const Handover& handover) {
  const Path staged = staged_path(handover);
  if (::access(staged.c_str(), F_OK) == 0) return false;
  if (errno != ENOENT) return fail_with_errno("look for", staged);
  return ::access(staged.parent_path().c_str(), F_OK) == 0;  // a folder that was removed took the staged file with it
}

Result<bool> Folder::still_has(const Handover& handover) {
  return ::access(target_path(handover, 1).c_str(), F_OK) == 0;
}

void Folder::discard(const Handover& handover) {
  std::error_code ignored;
  for (const char* ending : {"", ".d"}) std::filesystem::remove_all(staged_path(handover) += ending, ignored);
}

Result<std::string> Folder::test() {
  const Handover probe{.key = to_hex(random_bytes(8))};
  TRY(make_folder(root_));
  const auto written = write_file(staged_path(probe), "probe");
  discard(probe);
  TRY(written);
  return WEIR_VERSION;
}

}  // namespace weir::clients
