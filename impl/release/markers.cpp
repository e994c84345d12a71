#include "release/markers.hpp"

namespace weir::release {
namespace {

bool is_separator(std::string_view gap) { return gap.find_first_not_of(" ._-+") == std::string_view::npos; }

}  // namespace

bool is_free_number(const Tokens& tokens, int at, std::size_t digits) {
  const Token& next = tokens[at + 1];
  return tokens[at].is_number(digits) && !tokens[at].is_tag() && (!next.is_glued() || next.is("v") || next.is_tag());
}

bool follows_dash(const Token& token) {
  const std::string_view gap = token.gap.substr(0, token.gap.find_last_not_of(" ._") + 1);
  return token.gap.size() > 1 && (gap.ends_with('-') || gap.ends_with("–"));
}

bool is_season_at(const Tokens& tokens, int at) {
  const Token &word = tokens[at], &number = tokens[at + 1];
  if (!number.is_number() || number.is_tag() || !number.follows_only(" ._-:") || !tokens.begins_word(at)) return false;
  if (word.is("series")) return number.is_number(2) && (follows_dash(word) || tokens[at + 2].is(Kind::episode));
  if (!word.is(Kind::season) || word.gap.ends_with('\'') || word.gap.ends_with("’")) return false;
  if (word.text.size() <= 2) return number.is_glued() || (number.gap.size() == 1 && number.is_number(2));
  return !number.is_year();
}

// S01E05, s1.e5, S01 - E05, S01xE05, S01EP05, and ShowS01E05 when it is written in full.
std::optional<Marker> lettered_marker(const Tokens& tokens, int at) {
  const Token &s = tokens[at], &season = tokens[at + 1], &e = tokens[at + 2], &episode = tokens[at + 3];
  if (!season.is_number() || !season.is_glued() || !episode.is_number() || !episode.is_glued()) return std::nullopt;
  if (!(e.is("e") || e.is("ep") || e.is("xe")) || !is_separator(e.gap)) return std::nullopt;
  const bool ends_a_word = s.text.ends_with('S') && season.text.size() == 2 && e.is_glued();
  if (!s.is("s") && !ends_a_word) return std::nullopt;
  return Marker{season.number, episode.number, at + 4};
}

// 1x05 and 1×05, but neither 1920x1080 nor the sound and codec of DD5.1x264.
std::optional<Marker> crossed_marker(const Tokens& tokens, int at) {
  const Token& season = tokens[at];
  if (!season.is_number(2) || (at > 0 && season.is_glued())) return std::nullopt;
  const bool has_letter = tokens[at + 1].is("x") && tokens[at + 1].is_glued() && tokens[at + 2].is_glued();
  const int last = has_letter ? at + 2 : at + 1;
  const Token& episode = tokens[last];
  if (!episode.is_number() || !(has_letter || episode.gap == "×")) return std::nullopt;
  const bool follows_sound = season.gap == "." && tokens[at - 1].is_number(1);
  if (follows_sound && episode.number >= 264 && episode.number <= 266) return std::nullopt;
  return Marker{season.number, episode.number, last + 1};
}

std::optional<Marker> next_marker(const Tokens& tokens, const Marker& last) {
  const int at = last.end;
  const Token &first = tokens[at], &second = tokens[at + 1];
  if (!is_separator(first.gap)) return std::nullopt;
  if (const auto whole = lettered_marker(tokens, at)) return whole;
  if (const auto whole = crossed_marker(tokens, at)) return whole;
  if ((first.is("e") || (first.is("x") && first.is_glued())) && second.is_number() && second.is_glued()) {
    return Marker{last.season, second.number, at + 2};
  }
  if (first.gap == "-" && first.is_number() && !second.is_glued()) return Marker{last.season, first.number, at + 1};
  return std::nullopt;
}

std::optional<Marker> worded_marker(const Tokens& tokens, int at) {
  if (!is_season_at(tokens, at)) return std::nullopt;
  const Token &season = tokens[at + 1], &next = tokens[at + 2], &last = tokens[at + 3];
  if (next.is(Kind::episode) && last.is_number(5) && !last.is_tag() && last.follows_only(" ._:#(")) {
    return Marker{season.number, last.number, at + 4};
  }
  const bool is_dotted =
      season.is_glued() && next.gap == "." && next.text.size() == 2 && is_free_number(tokens, at + 2);
  return is_dotted ? std::optional(Marker{season.number, next.number, at + 3}) : std::nullopt;
}

std::optional<Marker> glued_marker(const Tokens& tokens, int at) {
  const Token &season = tokens[at + 1], &e = tokens[at + 2], &episode = tokens[at + 3];
  if (!tokens[at].lower.ends_with('s') || !season.is_number(2) || !e.is("e") || !episode.is_number(3)) return {};
  if (!season.is_glued() || !e.is_glued() || !episode.is_glued() || e.is_tag()) return std::nullopt;
  return Marker{season.number, episode.number, at + 4};
}

std::optional<Marker> yearly_marker(const Tokens& tokens, int at) {
  const Token &x = tokens[at + 1], &episode = tokens[at + 2];
  if (!tokens[at].is_year() || !x.is("x") || !x.is_glued() || x.is_tag() || !episode.is_number(3)) return {};
  return Marker{tokens[at].number, episode.number, at + 3};
}

std::optional<Marker> chapter_marker(const Tokens& tokens, int at) {
  const Token& number = tokens[at + 1];
  if (!tokens[at].is("cap") || !number.is_number() || number.number < 100) return std::nullopt;
  return Marker{number.number / 100, number.number % 100, at + 2};
}

std::optional<Marker> next_loose_marker(const Tokens& tokens, const Marker& last) {
  const int at = last.end;
  const Token &first = tokens[at], &second = tokens[at + 1];
  if (first.is_tag()) return std::nullopt;
  if (const auto next = next_marker(tokens, last)) return next;
  if (!first.follows_only(" ._-+&~,")) return std::nullopt;
  if (const auto whole = yearly_marker(tokens, at)) return whole;
  const bool is_joined = first.is(Kind::episode) ? first.text.size() <= 2
                                                 : (first.is("x") && first.gap == "-") || first.is("en") ||
                                                       first.is("and") || first.is("to");
  if (is_joined && is_free_number(tokens, at + 1, 5)) return Marker{last.season, second.number, at + 2};
  if (!is_free_number(tokens, at, 5) || first.gap.size() != 1 || !first.follows("-_~&+")) return std::nullopt;
  if (first.gap == "_" && second.gap == "_") return std::nullopt;  // the underscores stand for spaces
  const bool has_season = tokens[at - 2].is("cap") && first.number / 100 == last.season;
  return Marker{last.season, has_season ? first.number % 100 : first.number, at + 1};
}

}  // namespace weir::release
