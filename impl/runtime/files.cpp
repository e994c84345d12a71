#include "runtime/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>

namespace weir {

Fd::~Fd() {
  if (fd_ >= 0) ::close(fd_);
}

constexpr auto scratch_prefix = ".weir-scratch-";

ScratchFolder::ScratchFolder(const Path& parent) {
  std::string name = (parent / scratch_prefix).string() + "XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) {
    throw std::filesystem::filesystem_error("cannot write in", parent, {errno, std::generic_category()});
  }
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void ScratchFolder::remove_all_in(const Path& parent) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(parent, ignored)) {
    if (entry.path().filename().string().starts_with(scratch_prefix)) std::filesystem::remove_all(entry, ignored);
  }
}

tl::unexpected<Error> fail_with_errno(std::string_view action, const Path& path) {
  const std::error_code cause(errno, std::generic_category());
  return fail(Errc::failed, "cannot {} {}: {}", action, path.string(), cause.message());
}

Result<std::string> read_file(const Path& path, std::size_t max_bytes) {
  const Fd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.get() < 0) return fail_with_errno("read", path);
  std::string contents;
  std::array<char, 65536> block{};
  while (const auto count = ::read(file.get(), block.data(), block.size())) {
    if (count < 0) return fail_with_errno("read", path);
    contents.append(block.data(), count);
    if (contents.size() > max_bytes) return fail(Errc::invalid, "{} is larger than {} bytes", path.string(), max_bytes);
  }
  return contents;
}

bool write_all(const Fd& file, std::string_view bytes) {
  while (!bytes.empty()) {
    const auto count = ::write(file.get(), bytes.data(), bytes.size());
    if (count < 0) return false;
    bytes.remove_prefix(count);
  }
  return true;
}

Result<Fd> start_file(const Path& path, std::string_view contents, unsigned mode) {
  Fd file(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, mode));
  if (file.get() < 0 || !write_all(file, contents)) return fail_with_errno("write", path);
  return file;
}

Result<> write_file(const Path& path, std::string_view contents, unsigned mode) {
  const Fd file = TRY(start_file(path, contents, mode));
  if (::fsync(file.get()) != 0) return fail_with_errno("write", path);
  return {};
}

Result<> make_folder(const Path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) return fail(Errc::failed, "cannot create {}: {}", folder.string(), error.message());
  return {};
}

Result<> sync_file(const Path& path) {
  const Fd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.get() < 0 || ::fsync(file.get()) != 0) return fail_with_errno("write", path);
  return {};
}

Result<> sync_folder(const Path& folder) {
  const Fd handle(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  // Some network file systems have no such operation, and say EINVAL.
  if (handle.get() < 0 || (::fsync(handle.get()) != 0 && errno != EINVAL)) return fail_with_errno("sync", folder);
  return {};
}

}  // namespace weir
