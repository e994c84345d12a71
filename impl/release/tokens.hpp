#pragma once

#include <string_view>
#include <vector>

namespace weir::release {

// A run of ASCII letters, or a run of digits: "Show.S01E05" is Show, S, 01, E, 05.
struct Token {
  std::string_view text;
  std::string_view gap;  // what stands between the token before and this one
  int number = -1;       // of up to four digits

  bool is(std::string_view word) const;  // in any case
  bool is_number(std::size_t max_digits = 4) const { return number >= 0 && text.size() <= max_digits; }
  bool is_glued() const { return gap.empty() && !text.empty(); }
};

// The views point into the name. Reading past either end gives an empty token, so a rule can look around freely.
class Tokens {
 public:
  explicit Tokens(std::string_view name);

  int size() const { return static_cast<int>(tokens_.size()); }
  Token operator[](int at) const { return at >= 0 && at < size() ? tokens_[at] : Token{}; }

 private:
  std::vector<Token> tokens_;
};

}  // namespace weir::release
