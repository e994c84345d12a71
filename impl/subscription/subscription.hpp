#pragma once

#include <array>
#include <nlohmann/json_fwd.hpp>

#include "base/add_options.hpp"
#include "base/error.hpp"
#include "base/time.hpp"
#include "judge/item_filter.hpp"

namespace weir {
class JsonReader;
constexpr auto names_of(Priority /*value*/) { return std::array{"low", "normal", "high"}; }
}  // namespace weir

namespace weir::subscription {

enum class Mode { review, auto_queue };
enum class Backlog { from_now, review_all, since };
enum class View { list, cards };
enum class Forge { github, gitlab };
enum class Platform { windows, macos, linux_kernel };
enum class Architecture { s390x, ppc64le, riscv64, aarch64, x86_64, x86, arm };

constexpr auto names_of(Mode /*value*/) { return std::array{"review", "auto_queue"}; }
constexpr auto names_of(Backlog /*value*/) { return std::array{"from_now", "review_all", "since"}; }
constexpr auto names_of(View /*value*/) { return std::array{"list", "cards"}; }
constexpr auto names_of(Forge /*value*/) { return std::array{"github", "gitlab"}; }
constexpr auto names_of(Platform /*value*/) { return std::array{"windows", "macos", "linux"}; }
constexpr auto names_of(Architecture /*value*/) {
  return std::array{"s390x", "ppc64le", "riscv64", "aarch64", "x86_64", "x86", "arm"};
}

// An id or a name, which a document may give as a number or as a text. Empty is none.
struct Reference {
  std::string text;
  bool is_number = false;

  bool read_from(const nlohmann::json& json);
  nlohmann::json to_json() const;
};

struct Filters {
  Strings title_contains;
  Strings title_excludes;
  Strings languages;
  std::optional<Seconds> min_duration;
  std::optional<Seconds> max_duration;
  std::optional<Instant> published_after;
  std::optional<int> min_height;
  judge::ItemFilter item;  // the fields that rules have too
};

struct BacklogChoice {
  Backlog mode = Backlog::from_now;
  std::optional<Instant> since;
};

struct CategoryMapping {
  Reference source_category;
  Reference category;
};

struct IndexerSearch {
  std::string query;
  std::optional<int> max_age_days;
  bool hide_passworded = false;
  std::optional<int> pretime;

  bool operator==(const IndexerSearch&) const = default;
};
void read_fields(JsonReader& reader, IndexerSearch& search);
Result<> check_search(const IndexerSearch& search);

struct GitRelease {
  std::optional<Forge> forge;
  Strings asset_patterns;
  std::vector<Platform> platforms;
  std::vector<Architecture> architectures;
  bool prereleases = false;
  bool source_archives = false;

  bool operator==(const GitRelease&) const = default;
};

// What its owner says about a subscription. It holds no key.
struct Subscription {
  std::string name;
  std::string url;
  std::string kind;
  bool enabled = true;
  Mode mode = Mode::review;
  Reference category;
  Priority priority = Priority::normal;
  Seconds interval = 1h;
  Filters filters;
  BacklogChoice backlog;
  std::vector<CategoryMapping> category_map;
  Strings source_categories;
  bool every_release = false;
  View view = View::list;
  bool autoplay = false;
  std::string card_ratio = "2:1";
  std::string schedule;
  Strings script_arguments;
  IndexerSearch indexer_search;
  GitRelease git_release;
};

// Checks the shape only. Lists are trimmed and lose their blanks.
Result<Subscription> read_subscription(const nlohmann::json& document);
nlohmann::json write_subscription(const Subscription& subscription);
// The bounds that hold for every kind, and that no field of another kind is set.
Result<> check_subscription(const Subscription& subscription, Seconds shortest_interval);
// Without repeats and blanks.
Result<Strings> read_category_list(const std::vector<Reference>& categories);

// Splits at spaces, which "…" and '…' keep together. Nothing else that a shell does happens.
Result<Strings> split_arguments(std::string_view line);

// When to poll next. The jitter, a tenth either way, is fixed by `uid`. Each failure in a row doubles the wait, up to
// six hours. With a schedule, the interval only says how soon a failure is tried again.
Time next_run(const Subscription& subscription, std::string_view uid, int failures, Time now);

}  // namespace weir::subscription
