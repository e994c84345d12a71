#pragma once

#include "mocks/text.hpp"

namespace mocks {

// Both throw std::runtime_error, naming the file. Writing makes the folders above it.
std::string read_file(const std::string& path);
void write_file(const std::string& path, std::string_view bytes);
// Every file below a folder whose name ends in `suffix`, sorted. None when there is no such folder.
Strings files_below(const std::string& folder, std::string_view suffix = "");

}  // namespace mocks
