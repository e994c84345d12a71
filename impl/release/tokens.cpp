#include "release/tokens.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace weir::release {
namespace {

enum class CharClass { other, letter, digit };

// The class of the character at `at`, and its length in bytes.
std::pair<CharClass, int> class_at(std::string_view name, std::size_t at, Tokens::Letters letters) {
  const unsigned char c = name[at];
  if (c >= '0' && c <= '9') return {CharClass::digit, 1};
  if ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') return {CharClass::letter, 1};
  const bool is_european = c >= 0xC3 && c <= 0xD3 && at + 1 < name.size() && name.substr(at, 2) != "×";
  if (is_european && letters == Tokens::Letters::european) return {CharClass::letter, 2};
  return {CharClass::other, 1};
}

// The terms that are shapes and not words. Each returns how many tokens it spans, or 0.

int checksum_at(const Tokens& tokens, int at) {  // [6B7FD717]
  if (!tokens[at].gap.ends_with('[') && !tokens[at].gap.ends_with('(')) return 0;
  const std::string_view rest = tokens.name().substr(tokens.offset(at));
  if (rest.size() < 9 || (rest[8] != ']' && rest[8] != ')')) return 0;
  if (rest.find_first_not_of("0123456789abcdefABCDEF") != 8) return 0;
  if (tokens[at].is_number(8) && tokens[at].text.size() == 8 && rest.starts_with("20")) return 0;  // a date
  int end = at + 1;
  while (tokens[end].is_glued()) ++end;
  return end - at;
}

int frame_size_at(const Tokens& tokens, int at) {  // 1280x720
  if (tokens[at].number < 320 || !tokens[at].is_number()) return 0;
  const int last = tokens[at + 1].is("x") && tokens[at + 1].is_glued() ? at + 2 : at + 1;
  const Token& height = tokens[last];
  const bool is_joined = last == at + 2 ? height.is_glued() : height.gap == "*" || height.gap == "×";
  const bool is_episode = tokens[at].is_year() && tokens[at].number != 1920 && height.number < 700;
  return is_joined && height.is_number() && height.number >= 240 && !is_episode ? last + 1 - at : 0;
}

// A wide film is cropped in height, so the width decides too.
std::string_view lines_of_frame(int width, int height) {
  if (width >= 3200 || height >= 2000) return "2160";
  if (width >= 2400) return "1440";
  if (width >= 1800 || height >= 1000) return "1080";
  if (width >= 1200 || height >= 700) return "720";
  return height > 540 ? "576" : height == 540 ? "540" : height > 360 ? "480" : "360";
}

int channels_at(const Tokens& tokens, int at) {  // the 5.1 of DD5.1
  const Token &front = tokens[at], &bass = tokens[at + 1];
  const bool is_layout = front.is_number(1) && front.number > 0 && bass.is_number(1) && bass.number <= 1;
  return is_layout && bass.gap.size() == 1 && tokens[at - 1].is_tag() ? 2 : 0;
}

}  // namespace

const Token Tokens::none{};

Tokens::Tokens(std::string_view name, Letters letters) : name_(name), lower_(name.size(), ' ') {
  tokens_.reserve(std::min<std::size_t>(name.size(), 32));
  char* lowered = lower_.data();
  int depth = 0;
  for (std::size_t start = 0, end = 0, last_end = 0; start < name.size(); start = end) {
    const CharClass kind = class_at(name, start, letters).first;
    if (kind == CharClass::other) {
      const char c = name[end++];
      depth = std::max(0, depth + (c == '[' || c == '(' || c == '{') - (c == ']' || c == ')' || c == '}'));
      continue;
    }
    while (end < name.size()) {
      const auto [next, bytes] = class_at(name, end, letters);
      if (next != kind) break;
      end += bytes;
    }
    Token token{name.substr(start, end - start), name.substr(last_end, start - last_end), {lowered, end - start}};
    for (const char c : token.text) *lowered++ = c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c;
    if (kind == CharClass::digit && token.text.size() <= 8) token.number = *parse_number<int>(token.text);
    token.depth = depth;
    tokens_.push_back(token);
    last_end = end;
  }
}

void Tokens::label_terms() {
  for (int at = 0; at < size();) at += label_at(at);
}

// Labels the longest term that begins here, and returns how many tokens to go on by.
int Tokens::label_at(int at) {
  const auto label = [&](int count, Term term) {
    for (int next = at; next < at + count; ++next) tokens_[next].term = term;
    return count;
  };
  if (const int count = checksum_at(*this, at)) return label(count, {Kind::checksum, Trust::sure});
  if (const int count = channels_at(*this, at)) return label(count, {Kind::other, Trust::weak});
  if (const int count = frame_size_at(*this, at)) {
    return label(count,
                 {Kind::resolution, Trust::sure, lines_of_frame(tokens_[at].number, tokens_[at + count - 1].number)});
  }
  const Token& first = tokens_[at];
  const bool begins_a_word = begins_word(at) || tokens_[at - 1].is_tag();
  int count = 1;
  for (int end = at + 1; end <= size(); ++end) {
    const Token &last = tokens_[end - 1], &next = (*this)[end];
    if (end > at + 1 && (last.gap.size() > 1 || !last.follows_only(" ._-"))) break;
    const Term* term = find_term({first.lower.begin(), last.lower.end()});
    if (term == nullptr) break;
    // Letters that only spell a term when they are joined, as in "make it a double", count for sure terms alone.
    const bool is_split = end > at + 1 && !last.is_glued() && term->trust != Trust::sure;
    if (term->kind == Kind::none || is_split || (term->trust == Trust::capitals && !first.is_capitals())) continue;
    const bool ends_a_word =
        !next.is_glued() || (next.number >= 0 && !(*this)[end + 1].is_glued() && last.text.size() > 2);
    const bool may_be_glued = term->kind < Kind::resolution ||
                              (term->trust == Trust::sure && term->kind != Kind::other) ||
                              (term->kind == Kind::language && (*this)[at - 1].is_number(1));
    if (may_be_glued || (begins_a_word && (ends_a_word || next.number >= 480))) count = label(end - at, *term);
  }
  return count;
}

}  // namespace weir::release
