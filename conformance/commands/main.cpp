#include <cstdlib>

#include "conformance/harness/process.hpp"
#include "mocks/command_line.hpp"

int main(int argc, char** argv) {
  // A server that was built or installed with the suite wins over another of its name.
  const char* path = std::getenv("PATH");
  setenv("PATH", (conform::program_folder() + ":" + (path == nullptr ? "/usr/bin:/bin" : path) + ":/usr/sbin").c_str(),
         1);
  return mocks::run_program("weir-conform", "Checks a feed downloader or indexer proxy against the specification.",
                            argc, argv);
}
