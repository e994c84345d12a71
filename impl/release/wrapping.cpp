#include "release/wrapping.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "release/markers.hpp"

namespace weir::release {
namespace {

constexpr std::array extensions{"mkv", "mp4", "avi",  "m4v", "ts",  "m2ts",   "wmv",
                                "mov", "mpg", "webm", "iso", "nzb", "torrent"};
constexpr std::array domains{"com", "org", "net", "to", "io", "re", "cc", "me", "info", "xyz", "mx"};
constexpr std::array sites{"ettv", "eztv", "eztvx", "rartv", "rarbg", "cttv", "publichd", "tgx", "vtv"};

bool is_among(std::string_view word, const auto& words) {
  return std::ranges::any_of(words,
                             [&](std::string_view one) { return one.size() == word.size() && iequals(one, word); });
}

bool is_site(std::string_view text) {
  text = trim(text);
  if (text.find("www.") != std::string_view::npos || is_among(text, sites)) return true;
  const auto dot = text.rfind('.');
  return dot != std::string_view::npos && text.find(' ') == std::string_view::npos &&
         is_among(text.substr(dot + 1), domains);
}

std::string_view without_lead(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" ._-"), text.size()));
}

std::string_view without_trailers(std::string_view text) {
  for (;;) {
    text = text.substr(0, text.find_last_not_of(" .-\t\r\n") + 1);
    const auto dot = text.rfind('.');
    const auto open = text.ends_with(']')   ? text.rfind('[')
                      : text.ends_with(')') ? text.rfind('(')
                                            : std::string_view::npos;
    if (dot != std::string_view::npos && is_among(text.substr(dot + 1), extensions) && !text.ends_with("TS")) {
      text = text.substr(0, dot);
    } else if (open != std::string_view::npos && is_site(text.substr(open + 1, text.size() - open - 2))) {
      text = text.substr(0, open);
    } else {
      return text;
    }
  }
}

// [1080p] and [S01E05] say something about the release, and name no group.
bool is_description(std::string_view text) {
  Tokens tokens(text, Tokens::Letters::european);
  tokens.label_terms();
  bool is_all_tags = tokens.size() > 0 && tokens[0].term.trust == Trust::sure;
  for (int at = 0; at < tokens.size(); ++at) {
    if (lettered_marker(tokens, at) || crossed_marker(tokens, at)) return true;
    is_all_tags &= tokens[at].is_tag();
  }
  return is_all_tags;
}

// "Назва (Сезон 1) / Title (Season 1)": the second title repeats the numbers.
std::string_view from_latin_title(std::string_view text) {
  if (!text.starts_with('\xD0')) return text;
  for (auto slash = text.find(" / "); slash != std::string_view::npos; slash = text.find(" / ", slash + 1)) {
    const Tokens rest(text.substr(slash + 3), Tokens::Letters::ascii);
    if (rest[0].is_glued() && rest[0].number < 0 && !lettered_marker(rest, 0)) return rest.name();
  }
  return text;
}

}  // namespace

Unwrapped unwrap(std::string_view name) {
  Unwrapped inner{without_trailers(trim(name))};
  std::string_view& text = inner.text;
  if (istarts_with(text, "www.") && text.find(' ') != std::string_view::npos) {
    text = without_lead(text.substr(text.find(' ')));
  }
  while (text.starts_with('[') && inner.group.empty()) {
    const auto close = text.find(']');
    if (close == std::string_view::npos || close + 1 == text.size()) break;
    const std::string_view inside = trim(text.substr(1, close - 1));
    if (is_description(inside)) break;
    if (!is_site(inside)) inner.group = inside;
    text = without_lead(text.substr(close + 1));
  }
  if (text.size() > 7 && text.find_first_not_of("0123456789") == 6 && text[6] == ' ' && text[2] <= '1' &&
      text[4] <= '3') {
    inner.is_dated = text.substr(2, 2) != "00";
    if (inner.is_dated) text.remove_prefix(7);
  }
  text = from_latin_title(text);
  return inner;
}

bool names_chinese(std::string_view name) {
  return std::ranges::any_of(std::array{"字幕", "中字", "中文", "国语", "國語", "国配", "简", "簡", "繁"},
                             [&](const char* word) { return name.find(word) != std::string_view::npos; });
}

}  // namespace weir::release
