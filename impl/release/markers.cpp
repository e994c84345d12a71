#include <utility>

#include "release/reading.hpp"

namespace weir::release {
namespace {

bool is_separator(std::string_view gap) { return gap.find_first_not_of(" ._-+") == std::string_view::npos; }

}  // namespace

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

std::optional<std::chrono::year_month_day> date_at(const Tokens& tokens, int at) {
  if (!tokens[at].is_number() || !tokens[at + 1].is_number(2)) return std::nullopt;
  Token year = tokens[at], month = tokens[at + 1], day = tokens[at + 2];
  if (month.gap != day.gap || month.gap.size() != 1 || !(is_separator(month.gap) || month.gap == "/")) return {};
  if (!year.is_year()) {
    std::swap(year, day);
    if (day.text.size() != 2 || month.text.size() != 2) return std::nullopt;
    if (month.number > 12) std::swap(month, day);
  }
  if (!year.is_year() || !month.is_number(2) || !day.is_number(2)) return std::nullopt;
  if ((month.text == "5" || month.text == "7") && day.text == "1") return std::nullopt;  // a film's year and sound
  const auto date = std::chrono::year(year.number) / month.number / day.number;
  return date.ok() ? std::optional(date) : std::nullopt;
}

void read_revision(const Tokens& tokens, int title_end, Name& name) {
  for (int at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    name.proper |= at < title_end ? token.text == "PROPER" : token.is("proper");
    name.repack |= at < title_end ? token.text == "REPACK" : token.is("repack");
  }
}

}  // namespace weir::release
