#include "release/name.hpp"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "release/tokens.hpp"

namespace weir::release {
namespace {

constexpr std::size_t max_name_bytes = 1024;
constexpr int max_episodes_in_range = 30;

// A season and an episode number, and the token after them.
struct Marker {
  int season;
  int episode;
  int end;
};

bool is_year(int number) { return number >= 1900 && number <= 2099; }

bool is_separator(std::string_view gap) { return gap.find_first_not_of(" ._-+") == std::string_view::npos; }

// S01E05, s1.e5, S01 - E05, S01xE05, S01EP05, and ShowS01E05 when it is written in full.
std::optional<Marker> lettered_marker(const Tokens& tokens, int at) {
  const Token s = tokens[at], season = tokens[at + 1], e = tokens[at + 2], episode = tokens[at + 3];
  if (!season.is_number() || !season.is_glued() || !episode.is_number() || !episode.is_glued()) return std::nullopt;
  if (!(e.is("e") || e.is("ep") || e.is("xe")) || !is_separator(e.gap)) return std::nullopt;
  const bool ends_a_word = s.text.ends_with('S') && season.text.size() == 2 && e.is_glued();
  if (!s.is("s") && !ends_a_word) return std::nullopt;
  return Marker{season.number, episode.number, at + 4};
}

// 1x05 and 1×05, but neither 1920x1080 nor the sound and codec of DD5.1x264.
std::optional<Marker> crossed_marker(const Tokens& tokens, int at) {
  const Token season = tokens[at];
  if (!season.is_number(2) || (at > 0 && season.is_glued())) return std::nullopt;
  const bool has_letter = tokens[at + 1].is("x") && tokens[at + 1].is_glued() && tokens[at + 2].is_glued();
  const int last = has_letter ? at + 2 : at + 1;
  const Token episode = tokens[last];
  if (!episode.is_number() || !(has_letter || episode.gap == "×")) return std::nullopt;
  const bool follows_sound = season.gap == "." && tokens[at - 1].is_number(1);
  if (follows_sound && episode.number >= 264 && episode.number <= 266) return std::nullopt;
  return Marker{season.number, episode.number, last + 1};
}

// What continues a marker: E02, x02, -E03, -03 (but not -720p or -10bit), or a whole marker of the same season.
std::optional<Marker> next_marker(const Tokens& tokens, const Marker& last) {
  const int at = last.end;
  const Token first = tokens[at], second = tokens[at + 1];
  if (!is_separator(first.gap)) return std::nullopt;
  if (const auto whole = lettered_marker(tokens, at)) return whole;
  if (const auto whole = crossed_marker(tokens, at)) return whole;
  if ((first.is("e") || (first.is("x") && first.is_glued())) && second.is_number() && second.is_glued()) {
    return Marker{last.season, second.number, at + 2};
  }
  if (first.gap == "-" && first.is_number() && !second.is_glued()) return Marker{last.season, first.number, at + 1};
  return std::nullopt;
}

// Returns the token where the episodes begin. The lettered form is the surer one, wherever it stands.
std::optional<int> read_episodes(const Tokens& tokens, Name& name) {
  for (const auto read_marker : {lettered_marker, crossed_marker}) {
    for (int at = 0; at < tokens.size(); ++at) {
      auto marker = read_marker(tokens, at);
      if (!marker) continue;
      name.season = marker->season;
      name.episodes = {marker->episode};
      while (const auto next = next_marker(tokens, *marker)) {
        const int step = next->episode - marker->episode;
        if (next->season != name.season || step <= 0 || step > max_episodes_in_range) break;
        const int from = tokens[marker->end].gap == "-" ? marker->episode + 1 : next->episode;
        for (int episode = from; episode <= next->episode; ++episode) name.episodes.push_back(episode);
        marker = next;
      }
      return at;
    }
  }
  return std::nullopt;
}

// 2026.09.21 or 21.09.2026; 09.21.2026 where it can be nothing else.
std::optional<std::chrono::year_month_day> date_at(const Tokens& tokens, int at) {
  Token year = tokens[at], month = tokens[at + 1], day = tokens[at + 2];
  if (month.gap != day.gap || month.gap.size() != 1 || !(is_separator(month.gap) || month.gap == "/")) return {};
  if (!is_year(year.number)) {
    std::swap(year, day);
    if (day.text.size() != 2 || month.text.size() != 2) return std::nullopt;
    if (month.number > 12) std::swap(month, day);
  }
  if (!is_year(year.number) || !month.is_number(2) || !day.is_number(2)) return std::nullopt;
  if ((month.text == "5" || month.text == "7") && day.text == "1") return std::nullopt;  // a film's year and sound
  const auto date = std::chrono::year(year.number) / month.number / day.number;
  return date.ok() ? std::optional(date) : std::nullopt;
}

std::optional<int> read_air_date(const Tokens& tokens, Name& name) {
  for (int at = 0; at < tokens.size(); ++at) {
    name.air_date = date_at(tokens, at);
    if (name.air_date) return at;
  }
  return std::nullopt;
}

// Inside the title these are only flags when in capitals, so that "A Proper Villain" is no PROPER.
void read_revision(const Tokens& tokens, int title_end, Name& name) {
  for (int at = 0; at < tokens.size(); ++at) {
    const Token token = tokens[at];
    name.proper |= at < title_end ? token.text == "PROPER" : token.is("proper");
    name.repack |= at < title_end ? token.text == "REPACK" : token.is("repack");
  }
}

std::string_view without_group(std::string_view text) {
  for (const auto& [open, close] : {std::pair<std::string_view, std::string_view>{"[", "]"}, {"【", "】"}}) {
    const auto end = text.starts_with(open) ? text.find(close) : std::string_view::npos;
    if (end != std::string_view::npos) return trim(text.substr(end + close.size()));
  }
  return text;
}

std::string clean_title(std::string_view text) {
  text = without_group(trim(text));
  // Further brackets are tags, unless nothing follows them: then they hold the title.
  for (auto rest = without_group(text); rest.size() < text.size() && !series_key(rest).empty();) {
    text = std::exchange(rest, without_group(rest));
  }
  Strings words = split_list(text, " ._");
  std::erase_if(words, [](const std::string& word) { return word == "PROPER" || word == "REPACK"; });
  while (!words.empty() && words.back().find_first_not_of("-[(") == std::string::npos) words.pop_back();
  return join(words, " ");
}

icu::UnicodeString normalized(std::string_view text, decltype(icu::Normalizer2::getNFKCInstance) form) {
  UErrorCode status = U_ZERO_ERROR;
  return form(status)->normalize(icu::UnicodeString::fromUTF8(text), status);
}

}  // namespace

Name parse_name(std::string_view text) {
  text = truncate(text, max_name_bytes);
  std::string narrowed;  // full-width letters and digits as plain ones
  if (std::ranges::any_of(text, [](unsigned char c) { return c >= 0x80; })) {
    text = normalized(text, icu::Normalizer2::getNFKCInstance).toUTF8String(narrowed);
  }
  const Tokens tokens(text);
  Name name;
  const auto episodes_at = read_episodes(tokens, name);
  const auto date_token = read_air_date(tokens, name);
  const auto title_end =
      episodes_at && date_token ? std::min(episodes_at, date_token) : std::max(episodes_at, date_token);
  read_revision(tokens, title_end.value_or(0), name);
  if (title_end) {
    const Token first = tokens[*title_end];
    const std::size_t glued_letters = first.is_number() ? 0 : first.text.size() - 1;
    name.title = clean_title(text.substr(0, first.text.data() - text.data() + glued_letters));
  }
  return name;
}

std::string series_key(std::string_view title) {
  const icu::UnicodeString letters = normalized(fold_case(title), icu::Normalizer2::getNFKDInstance);
  icu::UnicodeString spaced;
  for (int at = 0; at < letters.length(); at = letters.moveIndex32(at, 1)) {
    const UChar32 c = letters.char32At(at);
    if (ublock_getCode(c) == UBLOCK_COMBINING_DIACRITICAL_MARKS) continue;
    spaced.append(U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK) ? c : UChar32{' '});
  }
  std::string words, key;
  for (const std::string& word : split_list(spaced.toUTF8String(words), " ")) {
    if (key.empty() || !(word == "and" || is_year(parse_number<int>(word).value_or(0)))) key += word;
  }
  return key;
}

}  // namespace weir::release
