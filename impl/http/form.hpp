#pragma once

#include "base/error.hpp"
#include "http/message.hpp"

namespace weir::http {

struct Form {
  Fields fields;  // those of the query first
  Fields files;   // file name and contents

  // An empty value counts as absent.
  std::optional<std::string> get(std::string_view name) const;
};

// The query, and a body that is urlencoded or multipart.
Result<Form> read_form(const Request& request);

}  // namespace weir::http
