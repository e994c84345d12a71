#pragma once

#include <set>

#include "conformance/harness/process.hpp"

namespace conform {

// A server under test: its target file, with what the command line adds. docs/conformance-reference.md has the keys.
struct Target {
  std::string name;
  Json file;
  std::set<std::string> profiles;
  // Declared ones, and those that follow from the file: own-server, setting:NAME, sidecar:NAME and so on.
  std::set<std::string> capabilities;
  std::string known_failures;  // a path, or ""
  std::string attached_url;    // "" when the suite starts the server

  // A shipped target's name, or a path. Throws std::runtime_error, naming the file and key at fault.
  static Target load(const std::string& name_or_file);
  // A server that is already running. Of `like`, it keeps what does not depend on starting the server.
  static Target attach(const std::string& url, const Target& like, const Json& credentials, bool allow_adds);

  bool attached() const { return !attached_url.empty(); }
};

// Replaces each ${name}. Nothing, when one of them has no value.
std::optional<std::string> expand(const std::string& text, const Variables& variables);
// Expands each word, or each line, leaving out those that name something with no value.
Strings expand_words(const Strings& words, const Variables& variables);
std::string expand_lines(const std::string& text, const Variables& variables);

// The preloadable libfaketime, or "".
std::string faketime_library();

}  // namespace conform
