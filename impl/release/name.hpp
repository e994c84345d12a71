#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weir::release {

// From the worst to the best.
enum class Source { unknown, cam, tv, dvd, webrip, webdl, bluray };
std::string_view name_of(Source source);  // empty for unknown

// One word as names spell it: WEB-DL or HDTV; 1080p, 1080 or 4K; x265 or HEVC.
std::optional<Source> source_named(std::string_view word);
std::optional<int> resolution_named(std::string_view word);
std::optional<std::string_view> codec_named(std::string_view word);

// What a release name says about itself. What it does not say is empty or 0. The views are of constants.
struct Name {
  std::string title;         // of the show or film, without its year
  std::string season_label;  // the "S2" of "Show S2 - 05", which fansubs treat as part of the title
  int year = 0;
  std::optional<int> season;
  std::vector<int> episodes;  // within the season, ascending; a range is spelled out
  std::vector<int> absolute;  // numbers that are given without a season
  std::optional<std::chrono::year_month_day> air_date;
  bool season_pack = false;

  int resolution = 0;  // lines: 1080
  Source source = Source::unknown;
  bool remux = false;
  std::string_view codec;  // h264, h265, av1, xvid, ...
  std::string group;
  std::vector<std::string_view> languages;  // spoken ones, by their English names
  bool dual_audio = false;                  // DL, Dual Audio
  bool multi_audio = false;                 // MULTi, ML
  bool proper = false;
  bool repack = false;
  int version = 1;  // 2 for v2

  std::string full_title() const { return season_label.empty() ? title : title + " " + season_label; }
};

// Television, anime and films. Only the first 1,024 bytes are read.
Name parse_name(std::string_view name);

// Only what is spelled beyond doubt: S01E05, 1x05 or 2026.09.21, the text before it as the title, PROPER and REPACK.
// It is how qBittorrent's rule fields read a title, for which "Show 105" and "Show - 05" have no episode.
Name parse_plain_name(std::string_view name);

// One spelling for all the ways to write a show's title: without case, accents, punctuation, "and" or a year.
std::string series_key(std::string_view title);

}  // namespace weir::release
