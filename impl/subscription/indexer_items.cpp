#include "subscription/indexer_items.hpp"

#include <algorithm>

#include "base/secret.hpp"
#include "base/spelling.hpp"
#include "base/url.hpp"

namespace weir::subscription {
namespace {

constexpr std::size_t most_attributes = 40;
constexpr std::size_t longest_attribute = 1024;
constexpr std::size_t most_attribute_bytes = 8192;

bool is_credential(const std::string& name) {
  constexpr std::array<std::string_view, 9> names{"apikey",   "api_key", "auth",  "authkey",     "passkey",
                                                  "rsstoken", "secret",  "token", "torrent_pass"};
  return std::ranges::count(names, name) > 0;
}

std::string redact_value(const std::string& value, const std::string& key) {
  constexpr std::string_view mark = "%5Bredacted%5D";
  Strings words;
  for (const auto word : split(value, ' ')) {
    // A magnet's trackers hold passkeys.
    words.push_back(is_magnet(word)                              ? mask_url(word)
                    : word.find("://") == std::string_view::npos ? std::string(word)
                                                                 : redact_url(word, mark, false));
  }
  return replace_key(join(words, " "), key, value.find("://") == std::string::npos ? "[redacted]" : mark);
}

void filter_attributes(Candidate& candidate, const std::string& key) {
  Fields kept;
  for (auto [name, value] : candidate.entry.attributes) {
    if (name == "category") candidate.categories.push_back(without_key(value, key));
    if (name == "password" && !value.empty() && (value.size() > 3 || !parse_number(value))) {
      candidate.password = std::exchange(value, "1");
    }
    const bool is_bad_cover = (name == "coverurl" || name == "backdropcoverurl") && !is_http_url(value);
    std::erase_if(kept, [&name = name](const auto& earlier) { return earlier.first == name; });
    if (value.empty() || is_credential(name) || is_bad_cover || (name == "password" && value == "0") ||
        kept.size() == most_attributes) {
      continue;
    }
    kept.emplace_back(truncate(replace_key(name, key, "[redacted]"), 128),
                      truncate(redact_value(value, key), longest_attribute));
  }
  if (!find_field(kept, "size") && candidate.entry.size > 0 && kept.size() < most_attributes) {
    kept.emplace_back("size", std::to_string(candidate.entry.size));
  }
  std::size_t bytes = 0;
  std::erase_if(kept, [&](const auto& field) {
    return (bytes += field.first.size() + field.second.size()) > most_attribute_bytes;
  });
  candidate.entry.attributes = std::move(kept);
}

}  // namespace

std::string without_key(std::string text, const std::string& key) {
  return replace_key(std::move(text), key, key_placeholder);
}

std::string with_key(std::string text, const std::string& key) {
  return replace_all(std::move(text), key_placeholder, percent_encode(key));
}

std::pair<std::string, std::string> split_password(const std::string& title) {
  const auto open = title.find("{{");
  const auto close = title.rfind("}}");
  if (open == std::string::npos || close == std::string::npos || close <= open + 2) return {"", title};
  return {title.substr(open + 2, close - open - 2), std::string(trim(title.substr(0, open) + title.substr(close + 2)))};
}

Candidate indexer_candidate(feed::Item entry, const std::string& key) {
  for (std::string* text :
       {&entry.guid, &entry.download_url, &entry.title, &entry.link, &entry.magnet, &entry.category, &entry.description,
        &entry.author, &entry.media_type, &entry.nzb_url, &entry.comments, &entry.image, &entry.language}) {
    *text = without_key(std::move(*text), key);
  }
  Candidate candidate{.key = bounded_key(without_key(item_key(entry), key)), .entry = std::move(entry)};
  if (!candidate.entry.category.empty()) candidate.categories.push_back(candidate.entry.category);
  filter_attributes(candidate, key);
  return candidate;
}

void add_search(Fields& query, const Strings& categories, const IndexerSearch& search) {
  const auto number = [](std::optional<int> value) { return value ? std::to_string(*value) : ""; };
  const Fields wanted{{"extended", "1"},
                      {"cat", join(categories, ",")},
                      {"q", search.query},
                      {"maxage", number(search.max_age_days)},
                      {"pw", search.hide_passworded ? "2" : ""},
                      {"pred", number(search.pretime)}};
  for (const auto& [name, value] : wanted) {
    if (!value.empty() && !find_field(query, name)) query.emplace_back(name, value);
  }
}

}  // namespace weir::subscription
