#pragma once

#include <optional>

#include "release/tokens.hpp"

// The ways to write a season and an episode together. Each function looks at the tokens from `at` on.
namespace weir::release {

// A season and an episode number, and the token after them.
struct Marker {
  int season;
  int episode;
  int end;
};

// The markers that leave no doubt: S01E05 and 1x05.
std::optional<Marker> lettered_marker(const Tokens& tokens, int at);
std::optional<Marker> crossed_marker(const Tokens& tokens, int at);
// What continues one: E02, x02, -E03, -03 (but not -720p or -10bit), or another marker.
std::optional<Marker> next_marker(const Tokens& tokens, const Marker& last);

// The rest need the tokens' terms.

// Season 1 Episode 5, S01.Ep.05, Se.1 afl.5, S42E10591 and S01.05.
std::optional<Marker> worded_marker(const Tokens& tokens, int at);
// shows01e05, in a name that has lost its separators.
std::optional<Marker> glued_marker(const Tokens& tokens, int at);
// 2016x231, where the season is a year.
std::optional<Marker> yearly_marker(const Tokens& tokens, int at);
// The Spanish Cap.205.
std::optional<Marker> chapter_marker(const Tokens& tokens, int at);
// Like next_marker(), and also "and 6", "to 6", &06 and ~06.
std::optional<Marker> next_loose_marker(const Tokens& tokens, const Marker& last);

// S02, Season 2, and the British "Show - Series 2".
bool is_season_at(const Tokens& tokens, int at);
// A number that is no part of a tag or of a longer word, though a version may follow it: 05, 05v2.
bool is_free_number(const Tokens& tokens, int at, std::size_t digits = 4);
bool follows_dash(const Token& token);

}  // namespace weir::release
