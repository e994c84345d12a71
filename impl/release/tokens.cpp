#include "release/tokens.hpp"

#include "base/text.hpp"

namespace weir::release {
namespace {

enum class CharClass { other, letter, digit };

CharClass class_of(char c) {
  if (c >= '0' && c <= '9') return CharClass::digit;
  return (c | 0x20) >= 'a' && (c | 0x20) <= 'z' ? CharClass::letter : CharClass::other;
}

}  // namespace

bool Token::is(std::string_view word) const { return iequals(text, word); }

Tokens::Tokens(std::string_view name) {
  tokens_.reserve(32);
  for (std::size_t start = 0, end = 0, last_end = 0; start < name.size(); start = end) {
    const CharClass kind = class_of(name[start]);
    while (end < name.size() && class_of(name[end]) == kind) ++end;
    if (kind == CharClass::other) continue;
    Token token{name.substr(start, end - start), name.substr(last_end, start - last_end)};
    if (kind == CharClass::digit && token.text.size() <= 4) token.number = *parse_number<int>(token.text);
    tokens_.push_back(token);
    last_end = end;
  }
}

}  // namespace weir::release
