#include "mocks/command_line.hpp"

int main(int argc, char** argv) {
  return mocks::run_program("weir-mocks", "The world around a feed downloader, with faults on demand.", argc, argv);
}
