#pragma once

#include <mutex>

#include "conformance/harness/errors.hpp"

namespace conform {

// What happened in one case, in order, for its report. Thread-safe.
class Transcript {
 public:
  // Polling repeats itself, so an entry replaces the one before it when both have the same `action`.
  void add(const std::string& action, const std::string& outcome = "");
  Strings entries() const;

  void add_secret(const std::string& secret);
  // Hides the secrets, and whatever stands where a key or password usually does.
  std::string mask(std::string text) const;

 private:
  mutable std::mutex mutex_;
  Fields entries_;
  Strings secrets_;
};

// Valid UTF-8 with no control characters but newlines: fit for a terminal, XML and JSON.
std::string printable(const std::string& text);
// One line of at most about `most` bytes.
std::string excerpt(const std::string& text, std::size_t most = 600);
std::string shell_word(const std::string& text);

}  // namespace conform
