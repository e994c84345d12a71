#pragma once

#include <optional>
#include <string>

#include "base/text.hpp"

namespace weir {

enum class Priority { low, normal, high };

// How a download client is asked to add something. What is empty is left to the client.
struct AddOptions {
  std::string category;
  std::string save_path;
  Strings tags;
  std::optional<bool> paused;
  Priority priority = Priority::normal;
  std::string password;  // of the archive inside

  bool operator==(const AddOptions&) const = default;
};

}  // namespace weir
