#pragma once

#include <span>

#include "base/text.hpp"

namespace weir::gateway {

// Keeps one indexer's key out of what is stored and what is sent to clients.
class Redactor {
 public:
  explicit Redactor(std::string key) : key_(std::move(key)) {}

  // An address with a mark in place of the key, and back.
  std::string seal(std::string url) const;
  std::string unseal(std::string sealed) const;
  // Removes the key, each address that holds it, and each address that holds one of `downloads`.
  void clean(std::string& text, std::span<const std::string_view> downloads = {}) const;
  // For an error's text: one line, with no key and no address at all.
  std::string clean_message(std::string_view text) const;
  std::string without_key(std::string text) const;

 private:
  std::string key_;
};

}  // namespace weir::gateway
