#include "api/newznab/parameters.hpp"

#include "api/newznab/render.hpp"

namespace weir::api::newznab {

gateway::Parameters normalize(const Fields& query) {
  gateway::Parameters parameters;
  for (const auto& [name, value] : query) {
    if (!trim(value).empty()) parameters.try_emplace(lower(trim(name)), trim(value));
  }
  return parameters;
}

Result<gateway::Query> read_query(gateway::Parameters parameters, Time now) {
  const auto number = [&](const char* name) -> Result<std::optional<std::int64_t>> {
    if (!parameters.contains(name)) return std::nullopt;
    const auto value = parse_number(parameters.at(name));
    if (!value || *value < 0) return fail(Errc::invalid, "{} must be a whole number, 0 or more", name);
    return value;
  };
  const auto days_ago = [&](std::int64_t days) { return now - 24h * std::min<std::int64_t>(days, 100'000); };

  gateway::Query query{.function = lower(parameters["t"])};
  gateway::Selection& selection = query.selection;
  selection.offset = TRY(number("offset")).value_or(0);
  selection.limit = std::min<std::size_t>(TRY(number("limit")).value_or(selection.limit), largest_page);
  selection.min_size = TRY(number("minsize")).value_or(0);
  // Indexers take a maximum of 0 for none.
  if (const auto size = TRY(number("maxsize")); size > 0) selection.max_size = *size;
  if (const auto days = TRY(number("maxage")); days > 0) selection.oldest = days_ago(*days);
  if (const auto days = TRY(number("minage")); days > 0) selection.newest = days_ago(*days);
  for (const auto& text : split_list(parameters["cat"], ",")) {
    const auto id = parse_number<int>(text);
    if (!id || *id < -1) return fail(Errc::invalid, "cat must be category numbers with commas between them");
    if (*id > 0) query.categories.push_back(*id);  // -1 is Newznab's "all"
  }
  for (const char* own : {"t", "apikey", "o", "offset", "limit", "cat", "indexer", "indexers"}) parameters.erase(own);
  query.parameters = std::move(parameters);
  return query;
}

}  // namespace weir::api::newznab
