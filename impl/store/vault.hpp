#pragma once

#include "runtime/files.hpp"

namespace weir::store {

// Seals secrets for the database with a key that is kept in a file beside it, so a copy of the database alone gives
// none away. Every secret that passes through is registered for masking. The empty secret stays empty.
class Vault {
 public:
  // Makes the key if the file does not exist.
  static Result<Vault> open(const Path& key_file);

  std::string seal(std::string_view secret) const;
  Result<std::string> unseal(std::string_view sealed) const;

 private:
  explicit Vault(std::string key) : key_(std::move(key)) {}

  std::string key_;
};

}  // namespace weir::store
