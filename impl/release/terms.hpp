#pragma once

#include <cstdint>
#include <string_view>

// The vocabulary of release names.
namespace weir::release {

enum class Kind : std::uint8_t {
  none,
  // Words that lead or follow a number.
  season,
  episode,
  episode_after,  // 12. Bölüm
  part,
  numeral,
  month,
  // Tags: what a name says about the copy.
  resolution,
  source,
  codec,
  language,
  subtitles,
  proper,
  repack,
  checksum,
  other,
};

// How far a term can be told from a word of a title.
enum class Trust : std::uint8_t {
  sure,      // anywhere
  weak,      // next to other tags
  doubtful,  // after a sure tag, or in capitals
  capitals,  // only in capitals
};

struct Term {
  Kind kind = Kind::none;
  Trust trust = Trust::weak;
  std::string_view value;
};

// By its letters and digits in lower case. What is only the start of a term gives Kind::none, and anything else null.
const Term* find_term(std::string_view letters);

}  // namespace weir::release
