#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "release/terms.hpp"

namespace weir::release {

// A run of letters, or a run of digits: "Show.S01E05" is Show, S, 01, E, 05.
struct Token {
  std::string_view text;
  std::string_view gap;    // what stands between the token before and this one
  std::string_view lower;  // those of neighbouring tokens follow each other in memory
  int number = -1;         // of up to eight digits
  int depth = 0;           // of brackets
  Term term;               // on each token of a phrase such as WEB-DL, once label_terms has run

  bool is(std::string_view word) const { return lower == word; }
  bool is(Kind kind) const { return term.kind == kind; }
  bool is_tag() const { return term.kind >= Kind::resolution; }
  bool is_number(std::size_t max_digits = 4) const { return number >= 0 && text.size() <= max_digits; }
  bool is_year() const { return is_number() && number >= 1900 && number <= 2099; }
  bool is_glued() const { return gap.empty() && !text.empty(); }
  bool is_capitals() const { return text.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string_view::npos; }
  bool follows(std::string_view any_of) const { return gap.find_first_of(any_of) != std::string_view::npos; }
  bool follows_only(std::string_view these) const { return gap.find_first_not_of(these) == std::string_view::npos; }
};

// The views point into the name. Reading past either end gives an empty token, so a rule can look around freely.
class Tokens {
 public:
  enum class Letters { ascii, european };  // other scripts are always part of the gaps
  Tokens(std::string_view name, Letters letters);
  Tokens(const Tokens&) = delete;

  int size() const { return static_cast<int>(tokens_.size()); }
  const Token& operator[](int at) const { return at >= 0 && at < size() ? tokens_[at] : none; }
  std::string_view name() const { return name_; }
  // Where the token begins in the name; the name's end for one past the last.
  std::size_t offset(int at) const { return at < size() ? tokens_[at].text.data() - name_.data() : name_.size(); }
  bool begins_word(int at) const { return at == 0 || !(*this)[at].is_glued(); }
  // Whether these tokens are not part of a longer word.
  bool stand_alone(int from, int end) const { return begins_word(from) && !(*this)[end].is_glued(); }

  // Looks each word and phrase up in the tables.
  void label_terms();

 private:
  static const Token none;
  int label_at(int at);

  std::string_view name_;
  std::string lower_;
  std::vector<Token> tokens_;
};

}  // namespace weir::release
