#pragma once

#include "conformance/harness/errors.hpp"

namespace conform {

// A path below the folder that holds spec/, fixtures/ and conformance/: WEIR_CONFORM_DATA, else the installed copy
// beside the program, else the checkout that it was built from.
std::string data_path(const std::string& relative);

// Throws std::runtime_error, naming file and line.
Json read_toml(const std::string& file);

// Checks a table against an example of its shape, so that a misspelt key or a wrong type is an error and not silence.
// In the shape, a member "*" stands for any key, a list holds the shape of its entries, and null allows anything.
void check_shape(const Json& value, const Json& shape, const std::string& file, const std::string& key = "");

}  // namespace conform
