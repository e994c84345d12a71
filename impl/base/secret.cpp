#include "base/secret.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <cstring>
#include <map>
#include <mutex>
#include <set>
#include <shared_mutex>

#include "base/url.hpp"

namespace weir {
namespace {

constexpr std::string_view hidden = "***";
constexpr std::size_t shortest_secret = 6;
constexpr std::size_t shortest_key = 16;
constexpr auto npos = std::string_view::npos;

// Secrets by their first bytes, so that masking costs one look-up per position however many there are.
class KnownSecrets {
 public:
  void add(const std::string& secret) {
    const std::unique_lock lock(mutex_);
    by_prefix_[secret.substr(0, shortest_secret)].insert(secret);
    may_start_.set(slot_of(secret));
  }

  std::string hide(std::string_view text) const {
    const std::shared_lock lock(mutex_);
    std::string result;
    std::size_t shown_from = 0;
    for (std::size_t at = 0; at + shortest_secret <= text.size(); ++at) {
      const std::size_t length = may_start_[slot_of(text.substr(at))] ? longest_at(text.substr(at)) : 0;
      if (length == 0) continue;
      if (at >= shown_from) result.append(text.substr(shown_from, at - shown_from)).append(hidden);
      shown_from = std::max(shown_from, at + length);
    }
    return result.append(text.substr(shown_from));
  }

 private:
  static std::size_t slot_of(std::string_view text) {
    std::uint32_t start = 0;
    std::memcpy(&start, text.data(), sizeof start);
    return start * 0x9e3779b1 >> 16;
  }

  std::size_t longest_at(std::string_view text) const {
    const auto found = by_prefix_.find(text.substr(0, shortest_secret));
    if (found == by_prefix_.end()) return 0;
    const auto match =
        std::ranges::find_if(found->second, [&](const auto& secret) { return text.starts_with(secret); });
    return match == found->second.end() ? 0 : match->size();
  }

  mutable std::shared_mutex mutex_;
  std::map<std::string, std::set<std::string, std::greater<>>, std::less<>> by_prefix_;
  std::bitset<1 << 16> may_start_;  // spares nearly every look-up in by_prefix_
};

KnownSecrets& known_secrets() {
  static KnownSecrets secrets;
  return secrets;
}

bool looks_like_key(std::string_view word) {
  const auto in_key = [](unsigned char c) { return std::isalnum(c) != 0 || c == '-' || c == '_'; };
  return word.size() >= shortest_key && std::ranges::all_of(word, in_key) && word.find_first_of("0123456789") != npos;
}

bool names_a_secret(std::string_view parameter) {
  const std::string name = lower(parameter);
  const auto holds = [&](const char* word) { return name.find(word) != npos; };
  return std::ranges::any_of(std::array{"key", "pass", "token", "secret", "auth"}, holds) && !holds("author") &&
         !holds("keyword");
}

// Trackers also write a key as one piece of a segment: 123.KEY, KEY.rss, rss;tp=KEY.
std::vector<std::string_view> keys_in(std::string_view segment) {
  std::vector<std::string_view> keys;
  for (std::size_t start = 0, end = 0; start < segment.size(); start = end + 1) {
    end = std::min(segment.find_first_of(".,;:=", start), segment.size());
    if (const auto piece = segment.substr(start, end - start); looks_like_key(piece)) keys.push_back(piece);
  }
  return keys;
}

// Split by hand, because an address that no parser accepts must be masked too.
struct UrlPieces {
  std::string_view scheme, host, path;
  std::optional<std::string_view> query;

  explicit UrlPieces(std::string_view url) {
    if (const auto slashes = url.find("://"); slashes < url.find_first_of("?&")) scheme = url.substr(0, slashes + 3);
    url.remove_prefix(scheme.size());
    // A password may hold "/", "?" or "#" as typed. Then what follows the first colon is no port.
    const auto authority = url.substr(0, url.find_first_of("/?#"));
    const auto colon = authority.find(':');
    const bool spills = colon != npos && !authority.starts_with('[') && authority.find('@') == npos &&
                        !parse_number(authority.substr(colon + 1));
    if (const auto at = spills ? url.find('@') : authority.rfind('@'); at != npos) url.remove_prefix(at + 1);
    url = url.substr(0, url.find('#'));
    // Newznab servers start a query with "&".
    if (const auto mark = url.find_first_of("?&"); mark != npos) {
      query = url.substr(mark + 1);
      url = url.substr(0, mark);
    }
    host = url.substr(0, url.find('/'));
    path = url.substr(host.size());
  }
};

std::string mask_by_pattern(std::string_view url) {
  const UrlPieces pieces(url);
  if (is_magnet(url)) {
    const auto topic = url.find("xt=");
    return "magnet:?" + std::string(topic == npos ? hidden : url.substr(topic, url.find('&', topic) - topic));
  }
  Strings segments;
  for (const auto segment : split(pieces.path, '/')) segments.emplace_back(keys_in(segment).empty() ? segment : hidden);
  return std::string(pieces.scheme).append(pieces.host) + join(segments, "/") + (pieces.query ? "?***" : "");
}

}  // namespace

void register_secret(std::string_view value) {
  if (value.size() < shortest_secret) return;
  known_secrets().add(std::string(value));
  std::string encoded = percent_encode(value);
  known_secrets().add(encoded);
  // .NET writes its hex digits in lower case.
  for (std::size_t at = 0; (at = encoded.find('%', at)) != npos; at += 3)
    encoded.replace(at, 3, lower(encoded.substr(at, 3)));
  known_secrets().add(encoded);
}

void register_url_secrets(std::string_view url) {
  if (const auto parsed = parse_url(url)) register_secret(parsed->password);
  const UrlPieces pieces(url);
  for (const auto segment : split(pieces.path, '/')) std::ranges::for_each(keys_in(segment), register_secret);
  for (const auto& [name, value] : decode_query(replace_all(std::string(pieces.query.value_or("")), ";", "&"))) {
    if (names_a_secret(name) || looks_like_key(value)) register_secret(value);
  }
}

std::string hide_secrets(std::string_view text) { return known_secrets().hide(text); }

std::string redact_url(std::string_view url, std::string_view mark, bool by_shape) {
  const UrlPieces pieces(url);
  std::string path(pieces.path);
  for (const auto segment : by_shape ? split(pieces.path, '/') : std::vector<std::string_view>()) {
    for (const auto key : keys_in(segment)) path = replace_all(path, key, mark);
  }
  std::string result = std::string(pieces.scheme).append(pieces.host) + path;
  if (!pieces.query) return result;
  Strings pairs;
  for (const auto pair : split(*pieces.query, '&')) {
    const auto name = pair.substr(0, pair.find('='));
    const bool names_a_thing = name.ends_with("id") || name == "list";
    const bool is_secret = names_a_secret(name) || name == "r" || name == "hash" || name.starts_with("sig") ||
                           (by_shape && !names_a_thing && !keys_in(pair).empty());
    pairs.push_back(!is_secret     ? std::string(pair)
                    : name == pair ? std::string(mark)
                                   : std::string(name).append("=").append(mark));
  }
  return result + *(pieces.query->data() - 1) + join(pairs, "&");
}

std::string mask_url(std::string_view url) { return known_secrets().hide(mask_by_pattern(url)); }

std::string mask(std::string_view text) {
  if (text.find("://") == npos && text.find("magnet:?") == npos) return known_secrets().hide(text);
  std::string result;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find_first_of(" \t\r\n\"<>", start), text.size());
    auto word = text.substr(start, end - start);
    word = word.substr(0, word.find_last_not_of(":,;.)") + 1);  // the sentence's own punctuation
    const auto address = std::min({word.find("://"), word.find("magnet:?"), word.size()});
    result.append(word.substr(0, address)).append(mask_by_pattern(word.substr(address)));
    result.append(text.substr(start + word.size(), end + 1 - start - word.size()));
  }
  return known_secrets().hide(result);
}

}  // namespace weir
