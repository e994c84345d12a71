#include "subscription/verdict.hpp"

#include <algorithm>
#include <map>

#include "base/crypto.hpp"
#include "base/url.hpp"

namespace weir::subscription {
namespace {

bool is_tracking(const std::string& parameter) {
  constexpr std::array<std::string_view, 8> names{"fbclid", "gclid", "mc_cid", "mc_eid",
                                                  "igshid", "si",    "ref",    "ref_src"};
  return istarts_with(parameter, "utm_") || std::ranges::count(names, lower(parameter)) > 0;
}

// Feeds state codes and release names state words.
std::string language_code(std::string_view language) {
  static const std::map<std::string, std::string> codes{{"german", "de"}, {"deutsch", "de"},  {"english", "en"},
                                                        {"french", "fr"}, {"spanish", "es"},  {"italian", "it"},
                                                        {"dutch", "nl"},  {"japanese", "ja"}, {"korean", "ko"}};
  const std::string primary = lower(language.substr(0, language.find_first_of("-_")));
  return codes.contains(primary) ? codes.at(primary) : primary;
}

}  // namespace

std::string bounded_key(const std::string& key) {
  return key.size() <= 512 ? key : fmt::format("{}#{}", truncate(key, 447), to_hex(sha256(key)));
}

std::string address_key(const std::string& url) {
  auto parsed = parse_url(url);
  if (!parsed) return bounded_key("url:" + url);
  Fields query = decode_query(parsed->query);
  std::erase_if(query, [](const auto& field) { return is_tracking(field.first); });
  const bool has_own_port = parsed->port != parse_url(parsed->scheme + "://host").value_or(Url{}).port;
  if (parsed->scheme == "http") parsed->scheme = "https";
  std::string address = parsed->origin();
  if (!has_own_port) address.erase(address.rfind(':'));
  address += parsed->path.substr(0, parsed->path.find_last_not_of('/') + 1);
  return bounded_key("url:" + address + (query.empty() ? "" : '?' + encode_query(query)));
}

std::string item_key(const feed::Item& entry) {
  if (entry.has_guid) return bounded_key("id:" + entry.guid);
  if (!entry.download_url.empty()) return address_key(entry.download_url);
  return "hash:" + to_hex(sha256(entry.title + '\0' + (entry.published ? format_rfc3339(*entry.published) : "")));
}

Result<Judge> Judge::compile(const Subscription& subscription) {
  Judge made;
  made.filters_ = subscription.filters;
  made.backlog_ = subscription.backlog;
  for (const auto& [texts, compiled] :
       {std::pair(&made.filters_.title_contains, &made.contains_), {&made.filters_.title_excludes, &made.excludes_}}) {
    for (const std::string& text : *texts) {
      if (text.size() > judge::longest_pattern) {
        return fail_as("subscription.filter_invalid", Errc::invalid, "a title filter is longer than {} bytes",
                       judge::longest_pattern);
      }
      TitleFilter& filter = compiled->emplace_back(TitleFilter{fold_case(text)});
      if (text.size() < 3 || !text.starts_with('/') || !text.ends_with('/')) continue;
      auto regex = judge::compile_regex(text.substr(1, text.size() - 2));
      if (!regex) {
        return fail_as("subscription.filter_invalid", Errc::invalid, "the title filter {}: {}", text,
                       regex.error().message);
      }
      filter.regex = *std::move(regex);
    }
  }
  return made;
}

judge::Match Judge::match(const std::vector<TitleFilter>& filters, const judge::Title& title) {
  auto best = judge::Match::no;
  for (const auto& [text, regex] : filters) {
    const auto found = regex                                          ? regex->match(title)
                       : title.folded.find(text) != std::string::npos ? judge::Match::yes
                                                                      : judge::Match::no;
    if (found == judge::Match::yes) return found;
    if (found == judge::Match::unknown) best = found;
  }
  return best;
}

std::optional<judge::Rejection> Judge::reason_to_skip(const Candidate& candidate, bool is_backlog) const {
  using judge::Rejection;
  const feed::Item& entry = candidate.entry;
  const judge::Title title(entry.title);
  const auto is_wanted_language = [&](const std::string& wanted) {
    return language_code(wanted) == language_code(entry.language);
  };
  const bool is_taken_anyway =
      backlog_.mode == Backlog::review_all || (backlog_.since && entry.published && entry.published >= backlog_.since);
  const auto seconds = [](std::optional<Seconds> span) { return fmt::format("{} s", span->count()); };
  const auto date = [](auto time) { return format_rfc3339(std::chrono::floor<Seconds>(*time)); };
  if (!candidate.is_wanted_asset) {
    return Rejection{"asset_not_wanted", "a file that the asset filters select", entry.title};
  }
  if (is_backlog && !is_taken_anyway) {
    return Rejection{"backlog", "what appears after the first poll", "listed at the first poll"};
  }
  if (!contains_.empty() && match(contains_, title) != judge::Match::yes) {
    return Rejection{"title_not_included", join(filters_.title_contains, " or "), entry.title};
  }
  if (match(excludes_, title) != judge::Match::no) {
    return Rejection{"title_excluded", "none of " + join(filters_.title_excludes, ", "), entry.title};
  }
  if (entry.duration && entry.duration < filters_.min_duration) {
    return Rejection{"too_short", "at least " + seconds(filters_.min_duration), seconds(entry.duration)};
  }
  if (filters_.max_duration && entry.duration > filters_.max_duration) {
    return Rejection{"too_long", "at most " + seconds(filters_.max_duration), seconds(entry.duration)};
  }
  if (entry.published && entry.published < filters_.published_after) {
    return Rejection{"too_old", "after " + date(filters_.published_after), date(entry.published)};
  }
  if (!entry.language.empty() && !filters_.languages.empty() &&
      std::ranges::none_of(filters_.languages, is_wanted_language)) {
    return Rejection{"language_not_wanted", join(filters_.languages, " or "), entry.language};
  }
  if (candidate.height && candidate.height < filters_.min_height) {
    return Rejection{"resolution_too_low", fmt::format("at least {}p", *filters_.min_height),
                     fmt::format("{}p", *candidate.height)};
  }
  return judge::check_item(filters_.item, entry, judge::KeyStyle::snake_case);
}

}  // namespace weir::subscription
