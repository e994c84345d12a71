#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

namespace weir::test {

inline const std::filesystem::path source_dir = WEIR_SOURCE_DIR;
// Recorded third-party data, which lives beside the checkout because it has licences of its own.
inline const std::filesystem::path corpus_dir = source_dir / ".." / "shared" / "corpus";

inline std::string contents_of(const std::filesystem::path& file) {
  std::ostringstream contents;
  contents << std::ifstream(file, std::ios::binary).rdbuf();
  return contents.str();
}

// An empty folder that is removed with its contents.
class TempDir {
 public:
  TempDir() {
    std::string name = std::filesystem::temp_directory_path() / "weir-test-XXXXXX";
    path_ = ::mkdtemp(name.data());
  }
  TempDir(const TempDir&) = delete;
  ~TempDir() { std::filesystem::remove_all(path_); }

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path write(const std::string& name, const std::string& contents) const {
    std::ofstream(path_ / name, std::ios::binary) << contents;
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

}  // namespace weir::test

#define REQUIRE_CORPUS()                                                                       \
  if (!std::filesystem::exists(weir::test::corpus_dir)) {                                      \
    ASSERT_EQ(std::getenv("WEIR_REQUIRE_CORPUS"), nullptr) << "no " << weir::test::corpus_dir; \
    GTEST_SKIP() << "no corpus at " << weir::test::corpus_dir;                                 \
  }
