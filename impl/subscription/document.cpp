#include "base/json_reader.hpp"
#include "subscription/subscription.hpp"

namespace weir::subscription {

using nlohmann::json;

bool Reference::read_from(const json& json) {
  is_number = json.is_number_integer();
  if (is_number || json.is_string()) text = is_number ? json.dump() : trim(json.get<std::string>());
  return is_number || json.is_string();
}

json Reference::to_json() const { return is_number ? json::parse(text) : or_null(text); }

static void drop_blanks(Strings& texts) {
  for (auto& text : texts) text = trim(text);
  std::erase(texts, "");
}

static void read_fields(JsonReader& reader, Filters& filters) {
  reader.read("title_contains", filters.title_contains).read("title_excludes", filters.title_excludes);
  reader.read("min_duration_seconds", filters.min_duration).read("max_duration_seconds", filters.max_duration);
  reader.read("languages", filters.languages)
      .read("published_after", filters.published_after)
      .read("min_height", filters.min_height);
  for (Strings* texts : {&filters.title_contains, &filters.title_excludes, &filters.languages}) drop_blanks(*texts);
}

static void read_fields(JsonReader& reader, BacklogChoice& backlog) {
  reader.require("mode", backlog.mode);
  if (backlog.mode == Backlog::since) reader.require("since", backlog.since);
}

static void read_fields(JsonReader& reader, CategoryMapping& mapping) {
  reader.require("source_category", mapping.source_category).read("category_id", mapping.category);
}

void read_fields(JsonReader& reader, IndexerSearch& search) {
  reader.read("query", search.query).read("max_age_days", search.max_age_days);
  reader.read("hide_passworded", search.hide_passworded).read("pretime", search.pretime);
  search.query = trim(search.query);
}

static void read_fields(JsonReader& reader, GitRelease& git) {
  reader.read("forge", git.forge).read("asset_patterns", git.asset_patterns).read("platforms", git.platforms);
  reader.read("architectures", git.architectures)
      .read("prereleases", git.prereleases)
      .read("source_archives", git.source_archives);
  drop_blanks(git.asset_patterns);
}

Result<Strings> read_category_list(const std::vector<Reference>& categories) {
  Strings list;
  for (const auto& category : categories) {
    if (!category.text.empty() && std::ranges::count(list, category.text) == 0) list.push_back(category.text);
    if (list.size() > 200) {
      return fail_as("subscription.source_categories_too_many", Errc::invalid,
                     "there can be 200 source categories at most");
    }
  }
  return list;
}

static json write_filters(const Filters& filters) {
  const auto count = [](Seconds time) { return time.count(); };
  json written{{"title_contains", filters.title_contains},
               {"title_excludes", filters.title_excludes},
               {"languages", filters.languages},
               {"min_duration_seconds", or_null(filters.min_duration, count)},
               {"max_duration_seconds", or_null(filters.max_duration, count)},
               {"published_after", or_null(filters.published_after, format_instant)},
               {"min_height", or_null(filters.min_height)}};
  written.update(judge::write_item_filter(filters.item, judge::KeyStyle::snake_case));
  return written;
}

// A misspelt filter would let everything through.
static Result<> check_none_is_ignored(const json& filters, const Filters& read) {
  const json understood = write_filters(read);
  for (const auto& field : filters.items()) {
    const json& value = field.value();
    if (understood.contains(field.key()) || value.empty() || value == 0 || value == false || value == json("")) {
      continue;
    }
    return fail_as("subscription.filter_invalid", Errc::invalid, "filters has no field {}", field.key());
  }
  return {};
}

Result<Subscription> read_subscription(const json& document) {
  Subscription s;
  std::vector<Reference> source_categories;
  std::int64_t interval = s.interval.count();
  JsonReader reader(document);
  reader.has("indexer_id") ? reader.read("url", s.url) : reader.require("url", s.url);
  reader.require("name", s.name).require("kind", s.kind).read("enabled", s.enabled).read("mode", s.mode);
  reader.read("category_id", s.category).read("priority", s.priority).read("interval_seconds", interval);
  reader.read("filters", s.filters).read("backlog", s.backlog).read("category_map", s.category_map);
  reader.read("source_categories", source_categories).read("every_release", s.every_release);
  reader.read("view", s.view)
      .read("autoplay", s.autoplay)
      .read("card_ratio", s.card_ratio)
      .read("schedule", s.schedule);
  reader.read("indexer_search", s.indexer_search).read("git_release", s.git_release);
  if (reader.has("script_arguments") && document["script_arguments"].is_string()) {
    s.script_arguments = TRY(split_arguments(document["script_arguments"].get<std::string>()));
  } else {
    reader.read("script_arguments", s.script_arguments);
  }
  TRY(reader.status());
  if (reader.has("filters")) {
    const auto item = judge::read_item_filter(document["filters"], judge::KeyStyle::snake_case);
    if (!item) return fail_as("subscription.filter_invalid", Errc::invalid, "filters: {}", item.error().message);
    s.filters.item = *item;
    TRY(check_none_is_ignored(document["filters"], s.filters));
  }
  for (std::string* text : {&s.name, &s.url, &s.schedule}) *text = trim(*text);
  s.interval = Seconds(interval);
  s.source_categories = TRY(read_category_list(source_categories));
  return s;
}

template <class Enum>
static Strings names_in(const std::vector<Enum>& values) {
  Strings names;
  for (const Enum value : values) names.emplace_back(weir::name_of(value));
  return names;
}

json write_subscription(const Subscription& s) {
  json document{{"name", s.name},
                {"url", s.url},
                {"kind", s.kind},
                {"enabled", s.enabled},
                {"mode", weir::name_of(s.mode)},
                {"category_id", s.category.to_json()},
                {"priority", weir::name_of(s.priority)},
                {"interval_seconds", s.interval.count()},
                {"filters", write_filters(s.filters)},
                {"backlog", {{"mode", weir::name_of(s.backlog.mode)}}},
                {"category_map", json::array()},
                {"source_categories", s.source_categories},
                {"every_release", s.every_release},
                {"view", weir::name_of(s.view)},
                {"autoplay", s.autoplay},
                {"card_ratio", s.card_ratio},
                {"schedule", or_null(s.schedule)},
                {"script_arguments", s.script_arguments},
                {"indexer_search", {{"hide_passworded", s.indexer_search.hide_passworded}}}};
  if (s.backlog.since) document["backlog"]["since"] = format_instant(*s.backlog.since);
  for (const auto& [from, to] : s.category_map) {
    document["category_map"].push_back({{"source_category", from.text}, {"category_id", to.to_json()}});
  }
  if (!s.indexer_search.query.empty()) document["indexer_search"]["query"] = s.indexer_search.query;
  if (s.indexer_search.max_age_days) document["indexer_search"]["max_age_days"] = *s.indexer_search.max_age_days;
  if (s.indexer_search.pretime) document["indexer_search"]["pretime"] = *s.indexer_search.pretime;
  const GitRelease& git = s.git_release;
  document["git_release"] = {{"forge", or_null(git.forge, weir::name_of<Forge>)},
                             {"asset_patterns", git.asset_patterns},
                             {"platforms", names_in(git.platforms)},
                             {"architectures", names_in(git.architectures)},
                             {"prereleases", git.prereleases},
                             {"source_archives", git.source_archives}};
  return document;
}

}  // namespace weir::subscription
