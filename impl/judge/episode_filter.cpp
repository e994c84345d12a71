#include "judge/episode_filter.hpp"

#include <algorithm>
#include <limits>

#include "base/text.hpp"

namespace weir::judge {
namespace {

constexpr int endless = std::numeric_limits<int>::max();
using Span = std::pair<Episode, Episode>;

std::optional<int> filter_number(std::string_view text) { return parse_number<std::uint16_t>(trim(text)); }

// s01e05, 1x5, the whole season s01, or 5 and e05 in the season that was named last.
std::optional<Span> read_point(std::string_view text, std::optional<int>& season) {
  text = trim(text);
  if (text.starts_with('s')) {
    const auto e = text.find('e');
    season = filter_number(text.substr(0, e).substr(1));
    if (season && e == std::string_view::npos) return Span{{*season, 0}, {*season, endless}};
    text.remove_prefix(e + 1);
  } else if (const auto x = text.find('x'); x != std::string_view::npos) {
    season = filter_number(text.substr(0, x));
    if (season == 0) return std::nullopt;
    text.remove_prefix(x + 1);
  } else if (text.starts_with('e')) {
    text.remove_prefix(1);
  }
  const auto number = filter_number(text);
  if (!season || !number) return std::nullopt;
  return Span{{*season, *number}, {*season, *number}};
}

std::optional<Span> read_entry(std::string_view entry, std::optional<int>& season) {
  const auto dash = entry.find('-');
  const auto from = read_point(entry.substr(0, dash), season);
  if (!from || dash == std::string_view::npos) return from;
  if (dash + 1 == entry.size()) return Span{from->first, {endless, endless}};
  const auto to = read_point(entry.substr(dash + 1), season);
  if (!to) return std::nullopt;
  return Span{from->first, to->second};
}

}  // namespace

Result<EpisodeFilter> EpisodeFilter::parse(std::string_view text) {
  constexpr std::string_view forms = "expected a form like 1x2;8-15;30-; (from season 1) or S01E01-S01E10;S03E01-;";
  EpisodeFilter filter;
  std::optional<int> season;
  for (const std::string& entry : split_list(text, ";,")) {
    const auto span = read_entry(lower(entry), season);
    if (!span) return fail(Errc::invalid, "cannot read \"{}\": {}", one_line(truncate(entry, 40)), forms);
    if (span->first <= span->second) filter.ranges_.push_back(*span);
  }
  if (filter.empty() && !trim(text).empty()) return fail(Errc::invalid, "it selects no episode: {}", forms);
  return filter;
}

bool EpisodeFilter::has(Episode episode) const {
  return std::ranges::any_of(ranges_,
                             [&](const Span& span) { return span.first <= episode && episode <= span.second; });
}

}  // namespace weir::judge
