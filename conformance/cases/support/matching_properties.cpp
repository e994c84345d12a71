#include "conformance/cases/support/matching_properties.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "conformance/property.hpp"

namespace conform {
namespace {

constexpr int matching_trials = 60;

// The model's text is a list of characters, from an alphabet that is small so that words and titles meet often.
using Characters = Strings;

std::string folded(const std::string& character) {
  if (character == "É") return "é";
  return character == "Ж" ? "ж" : mocks::lower(character);
}

bool word_starts_at(const Characters& word, std::size_t done, const Characters& title, std::size_t at) {
  if (done == word.size()) return true;
  if (word[done] == "*" && word_starts_at(word, done + 1, title, at)) return true;
  if (at == title.size()) return false;
  if (word[done] == "*") return word_starts_at(word, done, title, at + 1);
  return (word[done] == "?" || folded(word[done]) == folded(title[at])) &&
         word_starts_at(word, done + 1, title, at + 1);
}

struct WordFilter {
  std::vector<std::vector<Characters>> alternatives;

  std::string text() const {
    Strings spelt;
    for (const auto& alternative : alternatives) {
      Strings words;
      for (const Characters& word : alternative) words.push_back(mocks::join(word, ""));
      spelt.push_back(mocks::join(words, " "));
    }
    return mocks::join(spelt, "|");
  }

  bool finds(const Characters& title, bool empty_alternative_counts) const {
    const auto occurs = [&](Characters word) {
      word.insert(word.begin(), "*");
      return word_starts_at(word, 0, title, 0);
    };
    return std::ranges::any_of(alternatives, [&](const auto& words) {
      return words.empty() ? empty_alternative_counts : std::ranges::all_of(words, occurs);
    });
  }
};

using Episode = std::pair<int, int>;

struct EpisodeRange {
  Episode first;
  Episode last;
  std::string text;
};

constexpr Episode no_end{1000, 0};

// Draws one entry of a filter. In qBittorrent's syntax, all entries share `season`.
EpisodeRange draw_entry(int season, bool qbittorrent_syntax) {
  const Episode first{qbittorrent_syntax ? season : *from_to(1, 12), *from_to(1, 12)};
  const auto spelt = [&](Episode at) {
    return qbittorrent_syntax ? std::to_string(at.second) : fmt::format("S{:02}E{:02}", at.first, at.second);
  };
  const int kind = *from_to(0, 2);
  if (kind == 0) return {first, first, spelt(first) + ";"};
  if (kind == 1) return {first, no_end, spelt(first) + "-;"};
  const Episode last =
      std::max(first, Episode{first.first + (qbittorrent_syntax ? 0 : *from_to(0, 2)), *from_to(1, 12)});
  return {first, last, spelt(first) + "-" + spelt(last) + ";"};
}

// The ends of the ranges, their neighbours, and the same episodes in a season that starts with the same digit.
std::vector<Episode> episodes_around(const std::vector<EpisodeRange>& ranges) {
  std::vector<Episode> around;
  for (const EpisodeRange& range : ranges) {
    for (const auto& [season, episode] : {range.first, range.last == no_end ? range.first : range.last}) {
      for (const int other_season : {season, season + 1, season - 1, season < 10 ? season * 10 : season}) {
        for (const int other_episode : {episode, episode + 1, episode - 1}) {
          if (other_season > 0 && other_episode > 0) around.emplace_back(other_season, other_episode);
        }
      }
    }
  }
  return around;
}

// `verdicts` holds the titles, each with whether the model matches it.
std::string disagreement(Downloader& server, const Json& rule, const std::map<std::string, bool>& verdicts) {
  Strings titles;
  for (const auto& verdict : verdicts) titles.push_back(verdict.first);
  const Feed feed = server.add_feed(titles);
  const Json matched = server.matching(feed, rule);
  server.c.api().form("/api/v2/rss/removeItem", {{"path", feed.path}});
  for (const auto& [title, expected] : verdicts) {
    if (matched.includes(title) == expected) continue;
    return fmt::format("rule:     {}\ntitle:    {}\nexpected: {}\nactual:   {}", rule.dump(), title,
                       expected ? "a match" : "no match", expected ? "no match" : "a match");
  }
  return "";
}

}  // namespace

void check_word_filters(Downloader& server, bool shared_syntax_only) {
  Characters of_words{"a", "b", "B", "É", "ж", "1", ".", "*", "?"};
  if (!shared_syntax_only) of_words.insert(of_words.end(), {"[", "]"});
  const auto word = some(1, 3, rc::gen::elementOf(of_words));
  const auto title = some(0, 10, rc::gen::elementOf(Characters{"a", "b", "A", "é", "É", "ж", "Ж", "1", ".", "[", "]"}));
  check_property(server.c, matching_trials, [&] {
    const WordFilter wanted{*some(0, 3, some(0, 2, word))};
    const WordFilter unwanted{*some(0, 2, some(shared_syntax_only ? 1 : 0, 2, word))};
    std::map<std::string, bool> verdicts;
    for (Characters characters : *some(1, 12, title)) {
      characters.insert(characters.begin(), "x");
      verdicts[mocks::join(characters, "")] =
          (wanted.alternatives.empty() || wanted.finds(characters, true)) && !unwanted.finds(characters, false);
    }
    return disagreement(server, {{"mustContain", wanted.text()}, {"mustNotContain", unwanted.text()}}, verdicts);
  });
}

void check_episode_filters(Downloader& server, bool shared_syntax_only) {
  Strings spellings{"Vexmoor.S{:02}E{:02}.WEB", "Vexmoor {}x{:02} WEB"};
  if (!shared_syntax_only) spellings.insert(spellings.end(), {"Vexmoor.s{}.e{}", "Vexmoor S{:02} E{:02} 1080p"});
  check_property(server.c, matching_trials, [&] {
    const bool qbittorrent_syntax = shared_syntax_only || *rc::gen::arbitrary<bool>();
    const int season = *from_to(1, 3);
    std::string filter = qbittorrent_syntax ? fmt::format("{}x", season) : "";
    const auto ranges = *some(1, 3, rc::gen::exec([=] { return draw_entry(season, qbittorrent_syntax); }));
    for (const EpisodeRange& range : ranges) filter += range.text;
    std::map<std::string, bool> verdicts;
    const auto titles = rc::gen::pair(rc::gen::elementOf(episodes_around(ranges)), rc::gen::elementOf(spellings));
    for (const auto& [episode, spelling] : *some(1, 30, titles)) {
      const auto holds = [at = episode](const EpisodeRange& range) { return range.first <= at && at <= range.last; };
      verdicts[fmt::format(fmt::runtime(spelling), episode.first, episode.second)] = std::ranges::any_of(ranges, holds);
    }
    return disagreement(server, {{"episodeFilter", filter}}, verdicts);
  });
}

}  // namespace conform
