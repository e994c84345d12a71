#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include "base/error.hpp"

namespace weir {

using Path = std::filesystem::path;

// Owns a file descriptor.
class Fd {
 public:
  explicit Fd(int fd = -1) : fd_(fd) {}
  Fd(Fd&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  ~Fd();
  int get() const { return fd_; }

 private:
  int fd_;
};

// A new, private folder inside another, which is removed with its contents. Throws if it cannot be made.
class ScratchFolder {
 public:
  explicit ScratchFolder(const Path& parent);
  ScratchFolder(const ScratchFolder&) = delete;
  ~ScratchFolder();
  const Path& path() const { return path_; }

  // Those that a killed process left behind.
  static void remove_all_in(const Path& parent);

 private:
  Path path_;
};

// "cannot ACTION PATH: what errno says".
tl::unexpected<Error> fail_with_errno(std::string_view action, const Path& path);

Result<std::string> read_file(const Path& path, std::size_t max_bytes = 64 << 20);
// False with errno set if it cannot.
bool write_all(const Fd& file, std::string_view bytes);
// Creates or replaces the file.
Result<Fd> start_file(const Path& path, std::string_view contents, unsigned mode = 0666);
// The same, and returns once its contents are on disk.
Result<> write_file(const Path& path, std::string_view contents, unsigned mode = 0666);
// With the folders above it. One that exists is fine.
Result<> make_folder(const Path& folder);
// Returns once what was written to the file is on disk.
Result<> sync_file(const Path& path);
// Returns once the folder's list of names is on disk.
Result<> sync_folder(const Path& folder);

}  // namespace weir
