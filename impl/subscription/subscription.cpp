#include "subscription/subscription.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/crypto.hpp"
#include "subscription/cron.hpp"
#include "subscription/verdict.hpp"

namespace weir::subscription {
namespace {

constexpr Seconds longest_interval = 7 * 24h;

// The first requirement that does not hold becomes the error.
class Requirements {
 public:
  explicit Requirements(const char* area) : area_(area) {}

  Requirements& operator()(bool holds, const char* id, std::string_view message) {
    if (status && !holds) status = fail_as(fmt::format("{}.{}", area_, id), Errc::invalid, "{}", message);
    return *this;
  }

  Result<> status;

 private:
  const char* area_;
};

bool is_single_line(std::string_view text) {
  return text.find_first_of(std::string_view("\r\n\0", 3)) == std::string_view::npos;
}

bool all_within(const Strings& texts, std::size_t most_characters) {
  return std::ranges::all_of(texts, [&](const auto& text) { return count_characters(text) <= most_characters; });
}

}  // namespace

Result<> check_search(const IndexerSearch& search) {
  Requirements need("indexer");
  need(search.query.empty() || count_characters(search.query) >= 3, "query_too_short",
       "the query needs 3 characters or more");
  need(count_characters(search.query) <= 200, "query_too_long", "the query can have 200 characters at most");
  need(is_single_line(search.query), "query_invalid", "the query cannot hold a line break");
  need(search.max_age_days.value_or(1) >= 1 && search.max_age_days <= 10000, "max_age_invalid",
       "max_age_days must be 1 to 10000");
  need(search.pretime.value_or(0) >= 0 && search.pretime <= 2, "pretime_invalid", "pretime must be 0, 1 or 2");
  return need.status;
}

Result<> check_subscription(const Subscription& s, Seconds shortest_interval) {
  if (s.interval < shortest_interval || s.interval > longest_interval) {
    Error error =
        fail_as("subscription.interval_invalid", Errc::invalid, "interval_seconds must be {} to {} for this kind",
                shortest_interval.count(), longest_interval.count())
            .value();
    error.params = {{"minimum", std::to_string(shortest_interval.count())},
                    {"maximum", std::to_string(longest_interval.count())}};
    return fail(error);
  }
  const Filters& filters = s.filters;
  constexpr std::array<std::string_view, 6> ratios{"1:1", "2:3", "3:2", "16:9", "4:3", "2:1"};
  Requirements need("subscription");
  need(!s.name.empty() && is_single_line(s.name) && count_characters(s.name) <= 200, "name_invalid",
       "the name must be one line of 1 to 200 characters");
  need(std::ranges::count(ratios, s.card_ratio) > 0, "card_ratio_unknown",
       "card_ratio must be 1:1, 2:3, 3:2, 16:9, 4:3 or 2:1");
  need(std::max({filters.title_contains.size(), filters.title_excludes.size(), filters.languages.size()}) <= 32,
       "filters_too_many", "a filter can have 32 entries at most");
  need(!filters.max_duration || filters.min_duration <= filters.max_duration, "duration_range_invalid",
       "the minimum duration is above the maximum");
  need(s.category_map.size() <= 200, "category_map_too_many", "category_map can have 200 entries at most");
  need(s.kind == "indexer" || s.indexer_search == IndexerSearch{}, "search_kind",
       "only an indexer takes indexer_search");
  need(s.kind == "git_release" || s.git_release == GitRelease{}, "git_release_kind",
       "only a repository takes git_release");
  need(s.git_release.asset_patterns.size() <= 32, "asset_patterns_too_many", "there can be 32 asset patterns at most");
  need(all_within(s.git_release.asset_patterns, 200), "asset_pattern_too_long",
       "an asset pattern can have 200 characters at most");
  need(s.kind == "script" || s.schedule.empty(), "schedule_kind", "only a script takes a schedule");
  need(s.kind == "script" || s.script_arguments.empty(), "script_arguments_kind", "only a script takes arguments");
  need(s.script_arguments.size() <= 32, "script_arguments_too_many", "a script can have 32 arguments at most");
  need(all_within(s.script_arguments, 1024), "script_argument_too_long",
       "an argument can have 1024 characters at most");
  need(std::ranges::all_of(s.script_arguments, is_single_line), "script_argument_invalid",
       "an argument cannot hold a line break or NUL");
  TRY(need.status);
  TRY(read_subscription(write_subscription(s)));  // a time can leave the years that are read once it is in UTC
  TRY(check_search(s.indexer_search));
  if (!s.schedule.empty()) TRY(Cron::parse(s.schedule));
  return Judge::compile(s).map([](const Judge&) {});
}

Result<Strings> split_arguments(std::string_view line) {
  Strings arguments;
  bool in_argument = false;
  char quote = '\0';
  for (const char c : line) {
    if (quote == '\0' && (c == ' ' || c == '\t')) {
      in_argument = false;
      continue;
    }
    if (!std::exchange(in_argument, true)) arguments.emplace_back();
    if (quote == '\0' ? c == '"' || c == '\'' : c == quote) {
      quote = quote == '\0' ? c : '\0';
    } else {
      arguments.back() += c;
    }
  }
  if (quote != '\0') {
    return fail_as("subscription.script_argument_invalid", Errc::invalid, "the quotation mark {} is not closed", quote);
  }
  return arguments;
}

Time next_run(const Subscription& subscription, std::string_view uid, int failures, Time now) {
  // Backing off never makes a long interval shorter.
  const Seconds wait = std::min(subscription.interval * (1 << std::clamp(failures - 1, 0, 10)),
                                std::max<Seconds>(subscription.interval, 6h));
  const int per_mille = static_cast<unsigned char>(sha256(uid).front()) * 200 / 255 - 100;
  const Time by_interval = now + wait + wait * per_mille / 1000;
  const auto cron = Cron::parse(subscription.schedule);
  if (!cron) return by_interval;
  return failures > 0 ? std::min(by_interval, cron->next_after(now)) : cron->next_after(now);
}

}  // namespace weir::subscription
