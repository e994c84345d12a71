#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>

#include "judge/pattern.hpp"

namespace weir::judge {
namespace {

constexpr auto nowhere = std::string_view::npos;

// Where `piece`, in which ? is any one character, ends if it stands at `at`.
std::size_t end_of_piece(std::string_view title, std::size_t at, std::string_view piece) {
  for (const char wanted : piece) {
    if (at == title.size() || (wanted != '?' && wanted != title[at])) return nowhere;
    ++at;
    while (wanted == '?' && at < title.size() && U8_IS_TRAIL(title[at])) ++at;
  }
  return at;
}

// The earliest place for each piece between stars leaves the most room for the rest, so nothing is tried twice.
bool has_word(std::string_view title, std::string_view word) {
  while (!word.empty()) {
    const std::string_view piece = word.substr(0, word.find('*'));
    const std::string_view lead = piece.substr(0, piece.find('?'));
    std::size_t end = nowhere;
    for (std::size_t at = 0; end == nowhere; ++at) {
      at = title.find(lead, at);
      if (at == nowhere) return false;
      if (at == title.size() || !U8_IS_TRAIL(title[at])) end = end_of_piece(title, at, piece);
    }
    title.remove_prefix(end);
    word.remove_prefix(std::min(piece.size() + 1, word.size()));
  }
  return true;
}

Strings split_words(std::string_view text) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  std::string spaced(text);
  for (std::size_t start = 0, end = 0; start < text.size(); start = end) {
    UChar32 character = 0;
    U8_NEXT(bytes, end, text.size(), character);
    if (u_isUWhiteSpace(character)) spaced.replace(start, end - start, end - start, ' ');
  }
  return split_list(spaced, " ");
}

class Words final : public Pattern {
 public:
  Words(std::string_view text, BlankAlternative blank) {
    const std::string folded = fold_case(text);
    for (const std::string_view alternative : split(folded, '|')) {
      Strings words = split_words(alternative);
      if (!words.empty() || blank == BlankAlternative::everything) alternatives_.push_back(std::move(words));
    }
  }

  Match match(const Title& title) const override {
    const auto is_in_title = [&](const std::string& word) { return has_word(title.folded, word); };
    const auto is_met = [&](const Strings& words) { return std::ranges::all_of(words, is_in_title); };
    return std::ranges::any_of(alternatives_, is_met) ? Match::yes : Match::no;
  }

  std::vector<AllOf> literals() const override {
    std::vector<AllOf> result;
    for (const Strings& words : alternatives_) {
      AllOf& all = result.emplace_back();
      for (std::string& literal : split_list(join(words, " "), " *?")) all.push_back({std::move(literal)});
    }
    return result;
  }

 private:
  std::vector<Strings> alternatives_;
};

}  // namespace

std::unique_ptr<const Pattern> compile_words(std::string_view text, BlankAlternative blank) {
  return std::make_unique<Words>(text, blank);
}

}  // namespace weir::judge
