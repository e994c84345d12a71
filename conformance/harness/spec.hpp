#pragma once

#include <map>
#include <set>

#include "conformance/harness/errors.hpp"

namespace conform {

enum class Level { check, should, must };
std::string level_name(Level level);

struct Requirement {
  std::string id;
  Level level;
  std::string source;
  std::string text;
  std::string profile;
  std::string page;  // such as spec/rss/feeds.md
};

// The requirements in spec/PROFILE/*.md, each a list item: "- **ID** (LEVEL; source) text".
struct Spec {
  std::map<std::string, Requirement> requirements;
  Strings ids;  // in reading order
  std::set<std::string> profiles;

  // Throws std::runtime_error on a malformed item or an id that is used twice.
  static Spec load(const std::string& folder);
  // The strongest of them.
  Level level_of(const Strings& cited) const;
};

}  // namespace conform
