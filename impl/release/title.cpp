#include <algorithm>

#include "base/text.hpp"
#include "release/reading.hpp"

namespace weir::release {
namespace {

bool is_latin(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
// The first byte of a Chinese, Japanese or Korean letter.
bool is_eastern(unsigned char c) { return c >= 0xE3 && c <= 0xED; }

std::string with_spaces(std::string_view text) {
  const bool has_spaces = trim(text).find(' ') != std::string_view::npos;
  std::string title;
  for (const char c : text) {
    const bool is_space = c == ' ' || c == '_' || (c == '.' && !has_spaces);
    if (!is_space) title += c;
    if (is_space && !title.empty() && title.back() != ' ') title += ' ';
  }
  title.erase(title.find_last_not_of(" .-[({/|#,:") + 1);
  return title.erase(0, title.find_first_not_of(" .-(\""));
}

// Of "[字幕][中文名/Latin Name][2026]" the Latin name; of "[Tag] Show" what is outside the brackets.
std::string_view choose_among_titles(std::string_view text) {
  std::string_view best;
  int best_rank = -1;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    const auto ends_piece = [&](std::size_t at) {
      return std::string_view("[]/|").find(text[at]) != std::string_view::npos ||
             (text[at] == '_' && std::ranges::any_of(text.substr(start, at - start), is_eastern));
    };
    for (end = start; end < text.size() && !ends_piece(end);) ++end;
    std::string_view piece = trim(text.substr(start, end - start));
    if (const auto dot = piece.rfind("·");
        dot != std::string_view::npos && std::ranges::any_of(piece.substr(dot), is_latin)) {
      piece.remove_prefix(dot + 2);
    }
    const auto latin = std::ranges::count_if(piece, is_latin), eastern = std::ranges::count_if(piece, is_eastern);
    const bool is_notice = piece.find("新番") != std::string_view::npos || piece == "国漫";
    if (latin + eastern == 0 || is_notice) continue;
    const bool is_bracketed = end < text.size() && text[end] == ']';
    const int rank = eastern == 0 ? (is_bracketed ? 2 : 3) : latin > eastern ? 1 : 0;
    if (rank == 1 && is_latin(piece[0])) {
      piece = piece.substr(0, std::ranges::find_if(piece, is_eastern) - piece.begin());
    }
    if (rank > best_rank) best = piece;
    best_rank = std::max(best_rank, rank);
  }
  return best_rank < 0 ? text : best;
}

// Where a group's name ends that begins at this token. What reposters add after a further dash is no part of it.
int end_of_group(const Tokens& tokens, int start) {
  int end = start + 1;
  for (; end < tokens.size(); ++end) {
    const Token& token = tokens[end];
    const bool is_hyphenated = tokens.offset(end) - tokens.offset(start) == 2 || token.is("raws") || token.is("team");
    if (token.is_glued() || (token.gap == "-" && is_hyphenated)) continue;
    if (token.gap.size() > 1 || !token.follows(" ._&") || token.is_tag()) break;
  }
  return end;
}

}  // namespace

std::string read_title(const Reading& reading) {
  const Tokens& tokens = reading.tokens;
  int end = reading.title_end;
  if (tokens[end - 1].is("series") && tokens[end - 2].is("complete") && end > 2) end -= 2;
  // Tags that stand before the numbers: Show.FRENCH.S01E05, Show (Miniserie).
  while (end > 1 && tokens[end - 1].is_tag() && reading.glued_letters == 0) {
    const Token& tag = tokens[end - 1];
    const bool is_loud = tag.is_capitals() && tag.text.size() > 3 &&
                         (!tokens[0].is_capitals() || tag.is(Kind::proper) || tag.is(Kind::repack));
    if (!is_loud && tag.depth == 0) break;
    --end;
  }
  const std::string_view text =
      tokens.name().substr(0, tokens.offset(end) + (end == reading.title_end ? reading.glued_letters : 0));
  const bool has_several =
      text.starts_with('[') || (std::ranges::any_of(text, is_eastern) &&
                                (reading.is_fansub || text.find_first_of("[/") != std::string_view::npos));
  return with_spaces(has_several ? choose_among_titles(text) : text);
}

std::string read_trailing_group(const Reading& reading) {
  const Tokens& tokens = reading.tokens;
  const int last = tokens.size() - 1;
  const auto text_of = [&](int start, int end) {
    return std::string(tokens.name().substr(
        tokens.offset(start), tokens.offset(end - 1) + tokens[end - 1].text.size() - tokens.offset(start)));
  };
  int last_tag = last;
  while (last_tag >= 0 && tokens[last_tag].term.trust != Trust::sure) --last_tag;
  if (tokens[last].is(Kind::checksum)) return "";

  // x264-GROUP
  const bool is_dotted = tokens.name().find(' ') == std::string_view::npos;
  for (int at = std::max(last_tag + 1, reading.numbers_end); at <= last && (last_tag >= 0 || is_dotted); ++at) {
    const Token& token = tokens[at];
    const bool has_dash = trim(token.gap).ends_with('-');
    const bool is_tag = token.is_tag() && (at < last || token.is(Kind::language) || token.term.trust == Trust::sure);
    if (!has_dash || token.depth > 0 || is_tag || (last_tag < 0 && reading.numbers_end == 0)) continue;
    const int end = end_of_group(tokens, at);
    if (end > at + 1 || token.number < 0 || token.text.size() == 3) return text_of(at, end);
  }
  // [GROUP], (1080p x265 GROUP) and (1080p x265) GROUP
  int start = last;
  while (start > 0 && (tokens[start].is_glued() || (tokens[start].gap == "-" && !tokens[start - 1].is_tag()))) --start;
  const Token& first = tokens[start];
  if (start <= last_tag || start < reading.numbers_end || start == 0 || (first.is_tag() && start == last)) return "";
  if (first.number >= 0 && (start == last || tokens[start + 1].text.size() == 1)) return "";
  int opening = start;
  while (opening > 0 && !tokens[opening].follows("[(")) --opening;
  const bool is_alone = first.gap.ends_with('[');
  const bool ends_tags = opening > 0 && opening <= last_tag && (first.depth > 0 || first.follows(")"));
  return is_alone || ends_tags ? text_of(start, last + 1) : "";
}

}  // namespace weir::release
