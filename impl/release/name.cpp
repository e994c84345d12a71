#include "release/name.hpp"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "release/dates.hpp"
#include "release/markers.hpp"
#include "release/reading.hpp"
#include "release/wrapping.hpp"

namespace weir::release {
namespace {

constexpr std::size_t max_name_bytes = 1024;
constexpr int max_episodes_in_range = 30;
constexpr std::array<std::string_view, 7> source_names{"", "cam", "tv", "dvd", "webrip", "webdl", "bluray"};

// Returns the token where the episodes begin. The lettered form is the surer one, wherever it stands.
std::optional<int> read_plain_episodes(const Tokens& tokens, Name& name) {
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

std::optional<int> read_plain_date(const Tokens& tokens, Name& name) {
  for (int at = 0; at < tokens.size(); ++at) {
    name.air_date = date_at(tokens, at);
    if (name.air_date) return at;
  }
  return std::nullopt;
}

std::string_view without_group(std::string_view text) {
  for (const auto& [open, close] : {std::pair<std::string_view, std::string_view>{"[", "]"}, {"【", "】"}}) {
    const auto end = text.starts_with(open) ? text.find(close) : std::string_view::npos;
    if (end != std::string_view::npos) return trim(text.substr(end + close.size()));
  }
  return text;
}

std::string plain_title(std::string_view text) {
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

// The part of a name that is read, with full-width letters and digits as plain ones. It may point into `storage`.
std::string_view narrowed(std::string_view text, std::string& storage) {
  text = truncate(text, max_name_bytes);
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) return text;
  return normalized(text, icu::Normalizer2::getNFKCInstance).toUTF8String(storage);
}

std::optional<std::string_view> value_of_term(std::string_view word, Kind kind) {
  std::string letters = lower(word);
  std::erase_if(letters, [](char c) { return c == '-' || c == ' ' || c == '.'; });
  const Term* term = find_term(letters);
  return term != nullptr && term->kind == kind ? std::optional(term->value) : std::nullopt;
}

}  // namespace

std::string_view name_of(Source source) { return source_names.at(static_cast<std::size_t>(source)); }

std::optional<Source> source_named(std::string_view word) {
  const std::string lowered = lower(word);
  const auto found = std::ranges::find(source_names, value_of_term(word, Kind::source).value_or(lowered));
  if (word.empty() || found == source_names.end()) return std::nullopt;
  return static_cast<Source>(found - source_names.begin());
}

std::optional<int> resolution_named(std::string_view word) {
  const std::string spelled = std::string(word) + (parse_number(word) ? "p" : "");
  return parse_number<int>(value_of_term(spelled, Kind::resolution).value_or(""));
}

std::optional<std::string_view> codec_named(std::string_view word) { return value_of_term(word, Kind::codec); }

Name parse_name(std::string_view text) {
  std::string storage;
  text = narrowed(text, storage);
  if (!storage.empty()) {
    text = storage = replace_all(replace_all(replace_all(storage, "【", "["), "】", "]"), "\u200B", "");
  }
  const Unwrapped inner = unwrap(text);
  Tokens tokens(inner.text, Tokens::Letters::european);
  tokens.label_terms();
  Name name;
  Reading reading{tokens, name, !inner.group.empty(), inner.is_dated};
  while (reading.tags_at < tokens.size() && tokens[reading.tags_at].term.trust != Trust::sure) ++reading.tags_at;
  read_numbers(reading);
  read_tags(reading);
  read_revision(tokens, reading.title_end, name);
  name.title = read_title(reading);
  name.group = inner.group.empty() ? read_trailing_group(reading) : std::string(inner.group);
  if (!storage.empty() && names_chinese(text)) name.languages.emplace_back("Chinese");
  std::ranges::sort(name.languages);
  name.languages.erase(std::ranges::unique(name.languages).begin(), name.languages.end());
  return name;
}

Name parse_plain_name(std::string_view text) {
  std::string storage;
  text = narrowed(text, storage);
  const Tokens tokens(text, Tokens::Letters::ascii);
  Name name;
  const auto episodes_at = read_plain_episodes(tokens, name);
  const auto date_token = read_plain_date(tokens, name);
  const auto title_end =
      episodes_at && date_token ? std::min(episodes_at, date_token) : std::max(episodes_at, date_token);
  read_revision(tokens, title_end.value_or(0), name);
  if (title_end) {
    const Token& first = tokens[*title_end];
    const std::size_t glued_letters = first.is_number() ? 0 : first.text.size() - 1;
    name.title = plain_title(text.substr(0, first.text.data() - text.data() + glued_letters));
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
    const int number = parse_number<int>(word).value_or(0);
    if (key.empty() || (word != "and" && (number < 1900 || number > 2099))) key += word;
  }
  return key;
}

}  // namespace weir::release
