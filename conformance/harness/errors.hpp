#pragma once

#include <stdexcept>

#include "mocks/dates.hpp"
#include "mocks/encodings.hpp"
#include "mocks/files.hpp"
#include "mocks/json.hpp"

namespace conform {

using mocks::Fields;
using mocks::Json;
using mocks::Strings;

// A case ends early by throwing. Any exception but these two counts as a failure of the server.

// The target lacks something that the case needs.
struct Unsupported : std::runtime_error {
  explicit Unsupported(const std::string& capability) : std::runtime_error("needs " + capability) {}
};

// The case did not get as far as its question.
struct SetupError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace conform
