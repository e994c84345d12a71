#pragma once

#include "base/error.hpp"
#include "base/time.hpp"
#include "release/name.hpp"

namespace weir::judge {

// One step of a preference, such as "1080p webdl". What is zero or empty may be anything.
struct Quality {
  // Words for a resolution, a source and a codec, "remux", "group:NAME", or "any".
  static Result<Quality> parse(std::string_view text);
  bool has(const release::Name& name) const;

  std::string text;
  int resolution = 0;
  release::Source source{};
  bool remux = false;
  std::string_view codec;
  std::string group;
};

struct Preference {
  std::vector<Quality> qualities;            // the best first
  std::chrono::minutes wait{};               // for a better copy
  std::optional<std::size_t> upgrade_until;  // a position in `qualities`

  // The first position that has the name, else the number of qualities.
  std::size_t rank_of(const release::Name& name) const;
};

// The name's resolution, source, codec and group, in the words of a Quality.
std::string quality_text(const release::Name& name);

}  // namespace weir::judge
