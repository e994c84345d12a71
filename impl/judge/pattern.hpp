#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"

namespace weir::judge {

inline constexpr std::size_t longest_pattern = 64 << 10;

// A title, case-folded once for all the patterns that look at it.
struct Title {
  explicit Title(std::string_view title) : text(title), folded(fold_case(title)) {}

  std::string_view text;
  std::string folded;
};

enum class Match { no, yes, unknown };  // unknown: the pattern hit its match limit

// Folded literals that a matching title is certain to hold. An empty AllOf promises nothing.
using AnyOf = Strings;
using AllOf = std::vector<AnyOf>;

// One text filter of a rule. It ignores case.
class Pattern {
 public:
  virtual ~Pattern() = default;
  virtual Match match(const Title& title) const = 0;
  // Every match meets at least one of these.
  virtual std::vector<AllOf> literals() const = 0;
};

// What an alternative without words, as in "cam|", stands for.
enum class BlankAlternative { everything, nothing };

// Alternatives split by |, each of words that must all appear, with the wildcards * and ?.
std::unique_ptr<const Pattern> compile_words(std::string_view text, BlankAlternative blank);
Result<std::unique_ptr<const Pattern>> compile_regex(const std::string& text);

}  // namespace weir::judge
