#include "conformance/harness/stage.hpp"

namespace conform {

Launch Stage::launch(const Json& command, const Variables& values, const std::string& log_file) const {
  const std::string home = values.contains("dir") ? values.at("dir") : folder;
  Variables environment{{"HOME", home}, {"LANG", "C.UTF-8"}};
  for (const char* name : {"PATH", "TMPDIR", "LD_LIBRARY_PATH", "LLVM_PROFILE_FILE", "ASAN_OPTIONS", "LSAN_OPTIONS",
                           "TSAN_OPTIONS", "UBSAN_OPTIONS"}) {
    if (const char* value = std::getenv(name)) environment[name] = value;
  }
  return {expand_words(command.strings(), values), environment, home, log_file};
}

}  // namespace conform
