#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "base/text.hpp"
#include "release/dates.hpp"
#include "release/markers.hpp"
#include "release/reading.hpp"

namespace weir::release {
namespace {

using MarkerRule = std::optional<Marker> (*)(const Tokens&, int);

constexpr int most_episodes = 100;
constexpr int most_absolute_numbers = 1500;

std::vector<int> span_of(int first, int last) {
  std::vector<int> numbers(last - first + 1);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

// The rules, of which the first that applies decides. Each says whether it did.
class Numbering {
 public:
  explicit Numbering(Reading& reading) : reading_(reading), tokens_(reading.tokens), name_(reading.name) {}

  void read() {
    reading_.title_end = reading_.tags_at;
    const bool has_marker = read_marker();
    const bool has_date = read_date();
    const bool is_numbered = has_marker || (!has_date && (read_season() || read_episode_word() ||
                                                          read_set_off_number() || read_part() || read_bare_number()));
    read_year(is_numbered || has_date);
  }

 private:
  bool found(int at, int end) {
    if (at < reading_.title_end) reading_.glued_letters = 0;
    reading_.title_end = std::min(reading_.title_end, at);
    reading_.numbers_end = std::max(reading_.numbers_end, end);
    return true;
  }

  bool found_episodes(int at, Marker first) {
    Marker last = first;
    while (const auto next = next_loose_marker(tokens_, last)) {
      if (next->season != first.season || next->episode <= last.episode ||
          next->episode - first.episode > most_episodes) {
        break;
      }
      last = *next;
    }
    name_.season = first.season;
    name_.episodes = span_of(first.episode, last.episode);
    name_.season_pack = first.episode == 1 && last.episode > 1 && tokens_[last.end].is("of") &&
                        tokens_[last.end + 1].number == last.episode;
    if (name_.season_pack) name_.episodes.clear();
    return found(at, last.end);
  }

  // 05, 01-12, 01 ~ 12 or 001-002-003. A recap such as 12.5 has no number of its own.
  bool found_absolute(int at, int number) {
    int last = number;
    for (;;) {
      const int next = tokens_[last + 1].is(Kind::episode) && tokens_[last + 1].follows("-~") ? last + 2 : last + 1;
      const Token& joint = tokens_[last + 1];
      const int step = tokens_[next].number - tokens_[last].number;
      if (!joint.follows("-~+&") || !joint.follows_only(" _-~+&") || !is_free_number(tokens_, next)) break;
      if (step <= 0 || tokens_[next].number - tokens_[number].number > most_absolute_numbers ||
          tokens_[next].is_year()) {
        break;
      }
      if (follows_dash(joint) && !is_set_off(next)) break;  // the episode's own title begins with a number
      last = next;
    }
    const bool is_recap = tokens_[last + 1].gap == "." && tokens_[last + 1].is("5") && !tokens_[last + 1].is_tag();
    if (!is_recap) name_.absolute = span_of(tokens_[number].number, tokens_[last].number);
    return found(at, last + 1);
  }

  // Whether no ordinary word goes on after this number.
  bool is_set_off(int at) const {
    const Token& next = tokens_[at + 1];
    return next.text.empty() || next.is_tag() || next.number >= 0 || next.is("v") || next.is("end") || next.is("fin") ||
           next.follows("-~[](){}");
  }

  bool has_year_after(int at) const {
    while (++at < reading_.tags_at) {
      if (tokens_[at].is_year()) return true;
    }
    return false;
  }

  bool read_marker() {
    for (const MarkerRule rule :
         {lettered_marker, crossed_marker, chapter_marker, worded_marker, yearly_marker, glued_marker}) {
      for (int at = 0; at < tokens_.size(); ++at) {
        if (tokens_[at].number < 0 && tokens_[at + 1].number < 0) continue;
        const auto marker = rule(tokens_, at);
        if (!marker || tokens_[marker->end - 1].is_tag()) continue;
        found_episodes(at, *marker);
        if ((rule == lettered_marker || rule == glued_marker) && at == reading_.title_end) {
          reading_.glued_letters = tokens_[at].text.size() - 1;
        }
        read_beside_marker(at);
        return true;
      }
    }
    return false;
  }

  // The season once more, and the absolute number that anime gives too: "Show - 27 (S02E03)", "S02E03 - 027".
  void read_beside_marker(int at) {
    const int end = reading_.numbers_end;
    for (int earlier = 1; earlier < at - 1; ++earlier) {
      if (!is_season_at(tokens_, earlier)) continue;
      if (tokens_[earlier].text.size() > 2 || tokens_[earlier + 1].number == name_.season) found(earlier, end);
    }
    const int before =
        tokens_[at - 1].is("5") && tokens_[at - 1].gap == "." && tokens_[at - 2].is_number() ? at - 2 : at - 1;
    const Token &lead = tokens_[before], &trail = tokens_[end];
    const bool leads = before >= first_ && is_free_number(tokens_, before) && !lead.is_year() && lead.text.size() > 1 &&
                       (follows_dash(lead) || (reading_.is_fansub && (lead.text.size() > 2 && lead.number != 100)));
    const bool trails = is_free_number(tokens_, end) && !trail.is_year() && trail.text.size() > 2 &&
                        trail.follows_only(" ._-(") &&
                        (reading_.is_fansub || (trail.text[0] == '0' && is_set_off(end)));
    if (leads) found_absolute(before, before);
    if (!leads && trails) found_absolute(end, end);
  }

  bool read_date() {
    for (int at = 0; at < tokens_.size(); ++at) {
      int end = at + 3;
      name_.air_date = date_at(tokens_, at);
      if (!name_.air_date && at < reading_.tags_at) name_.air_date = loose_date(tokens_, at, end);
      if (!name_.air_date) continue;
      const bool is_numbered = name_.season.has_value();
      if (is_numbered && reading_.numbers_end > reading_.tags_at && at < reading_.tags_at) {
        name_.season.reset();  // a marker among the tags is the uploader's own count
        name_.episodes.clear();
      }
      found(at, end);
      if (!is_numbered) read_before_date(at, end - at == 1);
      return true;
    }
    return false;
  }

  // Korean broadcasts are E12.260921, and Turkish ones 12.Bölüm (21.09.2026).
  void read_before_date(int date, bool is_compact) {
    for (int at = first_; at < date; ++at) {
      if (tokens_[at + 1].is(Kind::episode_after) && tokens_[at].is_number()) found_absolute(at, at);
      if (!tokens_[at].is(Kind::episode) || !tokens_[at + 1].is_number() || !tokens_.begins_word(at)) continue;
      is_compact ? found_episodes(at, {1, tokens_[at + 1].number, at + 2}) : found(at, date);
      return;
    }
  }

  // A pack, or the season that a fansub's number counts within.
  bool read_season() {
    for (int at = 0; at < tokens_.size(); ++at) {
      const bool is_ordinal =
          at > 0 && tokens_[at].is_number(2) && tokens_[at + 1].is_glued() && tokens_[at + 2].is("season");
      if (!is_ordinal && (!is_season_at(tokens_, at) || tokens_[at + 2].is_glued())) continue;
      if (at > reading_.tags_at && tokens_[at].text.size() <= 2) continue;
      const int end = at + (is_ordinal ? 3 : 2);
      const Token& next = tokens_[end];
      name_.season = tokens_[is_ordinal ? at : at + 1].number;
      const bool is_set_apart = next.gap.size() > 1 || next.follows("[") || next.text.size() > 2;
      if (is_free_number(tokens_, end) && !next.is_year() && next.text.size() > 1 && is_set_apart &&
          !tokens_[end + 1].follows("/") && !next.follows("(")) {
        if (is_ordinal) name_.season_label = fmt::format("{}{} Season", *name_.season, tokens_[at + 1].text);
        if (tokens_[at].is("s")) name_.season_label = fmt::format("S{}", *name_.season);
        return found_absolute(at, end);
      }
      name_.season_pack = !((next.is(Kind::part) || next.is("p")) && tokens_[end + 1].is_number(2));
      return found(at, end);
    }
    return false;
  }

  // Episode 5, Ep05, #5, 第5话 and 5. Bölüm count from the show's start. The scene's E05 is of a show with one season.
  bool read_episode_word() {
    for (int at = 0; at < reading_.tags_at; ++at) {
      const Token& token = tokens_[at];
      const bool is_led = token.is(Kind::episode) && tokens_.begins_word(at) && tokens_[at + 1].follows_only(" ._") &&
                          (token.text.size() > 1 || tokens_[at + 1].is_glued());
      const int number = is_led ? at + 1 : at;
      const bool is_counted = token.gap.ends_with("第") && !tokens_[at + 1].gap.starts_with("季");
      if (!is_led && !token.gap.ends_with('#') && !is_counted && !tokens_[at + 1].is(Kind::episode_after)) continue;
      if (!is_free_number(tokens_, number) && !(tokens_[number].is_number() && tokens_[number + 1].is("e"))) continue;
      if (!reading_.is_fansub && token.text.size() > 2 && has_year_after(number) && tokens_[number].text.size() == 1) {
        continue;
      }
      if (std::ranges::any_of(std::array{1, 2, 3},
                              [&](int back) { return at > back && is_dashed_number(at - back); })) {
        return false;
      }
      const bool is_only_season =
          reading_.is_dated || (token.is("e") && !reading_.is_fansub && tokens_[number].is_number(2));
      return is_only_season ? found_episodes(at, {1, tokens_[number].number, number + 1}) : found_absolute(at, number);
    }
    return false;
  }

  bool is_dashed_number(int at) const {
    const Token& token = tokens_[at];
    return is_free_number(tokens_, at) && follows_dash(token) && !token.is_year() &&
           (is_set_off(at) || token.text[0] == '0');
  }

  // "Show - 05", "Show [05]" and "Show (01-12)".
  bool read_set_off_number() {
    for (int at = first_; at < reading_.tags_at; ++at) {
      if (!is_dashed_number(at) || (tokens_[at].text.size() == 1 && !reading_.is_fansub && has_year_after(at))) {
        continue;
      }
      const Token& before = tokens_[at - 1];
      const int start =
          at > first_ && before.number == 1 && before.text.size() > 1 && tokens_[at].number > 9 ? at - 1 : at;
      return found_absolute(start, start);
    }
    for (int at = 0; at < tokens_.size(); ++at) {
      const Token &token = tokens_[at], &next = tokens_[at + 1];
      if (!is_free_number(tokens_, at) || token.is_year() || token.gap.empty() || !is_set_off(at)) continue;
      const bool is_range = next.gap == "-" && next.is_number();
      const bool is_bracketed =
          token.gap.back() == '[' || token.gap.back() == '{' || (token.gap.back() == '(' && is_range);
      if (is_bracketed && (token.text.size() > 1 || is_range) && !next.follows("/") && !next.gap.starts_with('.') &&
          !next.gap.starts_with("月")) {
        return found_absolute(at, at);
      }
    }
    return false;
  }

  // Part 2, Part Two and 2of6 of a serial. With a year after it, a part belongs to a film's title.
  bool read_part() {
    for (int at = 1; at < reading_.tags_at && !reading_.is_fansub; ++at) {
      const Token &token = tokens_[at], &next = tokens_[at + 1];
      const bool is_counted = token.is_number(2) && next.is("of") && tokens_[at + 2].is_number(2);
      if (is_counted) return found_episodes(at, {1, token.number, at + 3});
      if (!token.is("part") || has_year_after(at)) continue;
      if (next.is(Kind::numeral)) return found_episodes(at, {1, *parse_number<int>(next.term.value), at + 2});
      if (is_free_number(tokens_, at + 1, 2)) return found_episodes(at, {1, next.number, at + 2});
    }
    return false;
  }

  // The last number of the title: a fansub's "Show 05", or the scene's "Show.105" for S01E05.
  bool read_bare_number() {
    const bool leads = tokens_[0].is_number(2) && tokens_[1].gap == "-" && tokens_[1].text.size() == 2;
    if (leads && first_ == 1 && is_free_number(tokens_, 1) && tokens_[2].number < 0 && !has_year_after(1)) {
      return found_episodes(0, {tokens_[0].number, tokens_[1].number, 2});
    }
    for (int at = reading_.tags_at - 1; at >= first_; --at) {
      const Token &token = tokens_[at], &next = tokens_[at + 1];
      if (!is_free_number(tokens_, at, 5) || token.is_glued() || token.depth > 0 || token.is_year() ||
          token.text.size() < 2) {
        continue;
      }
      if (tokens_[at - 1].is(Kind::part) || token.gap == "," ||
          (next.gap == "-" && next.number < 0 && at + 2 < reading_.tags_at)) {
        continue;
      }
      const bool is_padded = token.text[0] == '0' && token.number > 0;
      if (has_year_after(at) && !(is_padded && reading_.is_fansub)) return false;
      const Token& before = tokens_[at - 1];
      if (token.gap == "." && before.is_number() && before.gap == " ") return false;  // a version: Linux 24.04
      const bool ends_range = at > 1 && token.follows("-~") && is_free_number(tokens_, at - 1) && !before.is_year() &&
                              before.number < token.number;
      if (ends_range && token.is_number()) return found_absolute(at - 1, at - 1);
      if (token.is_number() &&
          (reading_.is_fansub || next.is("vostfr") || (is_padded && token.text.size() < 4) || has_checksum())) {
        return found_absolute(at, at);
      }
      if (token.text.size() > 2) return found_compact(at);
    }
    return false;
  }

  bool has_checksum() const { return tokens_[tokens_.size() - 1].is(Kind::checksum); }

  // 105, 1005, 103.104 and 10304.
  bool found_compact(int at) {
    int first = tokens_[at].number, last = first;
    const int start = at > 1 && is_free_number(tokens_, at - 1) && tokens_[at - 1].number == last - 1 ? at - 1 : at;
    if (start < at) --first;
    if (tokens_[at].text.size() == 5) {
      first /= 100;
      last = first / 100 * 100 + last % 100;
    }
    if (first % 100 == 0 || last % 100 < first % 100 || last > first + 3) return false;
    name_.season = first / 100;
    name_.episodes = span_of(first % 100, last % 100);
    return found(start, at + 1);
  }

  // A show's year ends its title. A film's title ends at its last year, whatever follows.
  void read_year(bool is_numbered) {
    int& end = reading_.title_end;
    const int tags = start_of_tags(tokens_, first_, end);
    for (int at = end - 1; at >= (is_numbered ? std::max(first_, tags - 1) : first_); --at) {
      if (!tokens_[at].is_year() || tokens_[at].is_glued() || tokens_[at + 1].is_glued() ||
          (reading_.glued_letters > 0)) {
        continue;
      }
      name_.year = tokens_[at].number;
      found(at, at + 1);
      return;
    }
    if (!is_numbered) reading_.numbers_end = end = tags;
    for (int at = reading_.numbers_end; at < tokens_.size() && !name_.air_date && name_.year == 0; ++at) {
      const bool is_set_off = tokens_[at].depth > 0 || tokens_[at + 1].is_tag();
      if (tokens_[at].is_year() && !tokens_[at].is_tag() && tokens_.stand_alone(at, at + 1) && is_set_off) {
        name_.year = tokens_[at].number;
      }
    }
  }

  Reading& reading_;
  const Tokens& tokens_;
  Name& name_;
  // The first token that has some title before it. One in an Eastern script makes no tokens.
  const int first_ = std::ranges::any_of(tokens_[0].gap, [](unsigned char c) { return c >= 0xE3; }) ? 0 : 1;
};

}  // namespace

void read_numbers(Reading& reading) { Numbering(reading).read(); }

}  // namespace weir::release
