#include "cli/command_line.hpp"

int main(int argc, char** argv) { return weir::cli::run(argc, argv); }
