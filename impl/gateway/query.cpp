#include "gateway/query.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace weir::gateway {
namespace {

constexpr const char* id_names[] = {"imdbid", "tmdbid", "tvdbid", "tvmazeid", "rid", "traktid", "doubanid"};
// Words that can stand in `q` for an indexer that lacks their parameter.
constexpr const char* text_names[] = {"artist", "album", "track", "author", "title"};

// Those of the wanted categories that are allowed. A parent, such as 5000, stands for its children.
std::set<int> common_categories(const std::vector<int>& wanted, const std::vector<int>& allowed) {
  if (wanted.empty() || allowed.empty()) {
    const auto& given = wanted.empty() ? allowed : wanted;
    return {given.begin(), given.end()};
  }
  const auto covers = [](int parent, int id) { return parent == id || (id < 100'000 && parent == id / 1000 * 1000); };
  std::set<int> common;
  for (const int one : wanted) {
    for (const int other : allowed) {
      if (covers(one, other)) common.insert(other);
      if (covers(other, one)) common.insert(one);
    }
  }
  return common;
}

// Drops the ids that are not supported, and moves such words into `q`.
Parameters restrict_to(const Strings& supported, Parameters parameters) {
  const auto lacks = [&](const char* name) { return std::ranges::count(supported, name) == 0; };
  for (const char* name : id_names) {
    if (lacks(name)) parameters.erase(name);
  }
  for (const char* name : text_names) {
    if (!lacks(name) || !parameters.contains(name)) continue;
    parameters["q"] = trim(parameters["q"] + ' ' + parameters[name]);
    parameters.erase(name);
  }
  return parameters;
}

// Sonarr sends an anime's episode number in `q`, which means nothing without the id beside it.
bool names_a_title(const Query& query, const Parameters& sent) {
  const auto is_given = [&](const char* name) { return sent.contains(name); };
  if (std::ranges::any_of(text_names, is_given)) return true;
  return is_given("q") && !(query.function == "tvsearch" && parse_number(sent.at("q")));
}

}  // namespace

const std::map<std::string, Strings>& standard_searches() {
  static const std::map<std::string, Strings> searches{
      {"search", {"q"}},
      {"tvsearch", {"q", "season", "ep", "tvdbid", "rid"}},
      {"movie", {"q", "imdbid", "tmdbid"}},
      {"music", {"q", "artist", "album", "label", "track", "year", "genre"}},
      {"book", {"q", "title", "author"}}};
  return searches;
}

feed::Caps abilities_of(const config::IndexerSettings& indexer, std::optional<feed::Caps> stated) {
  feed::Caps caps = std::move(stated).value_or(feed::Caps{});
  const int largest_page = caps.max_limit.value_or(0);
  caps.max_limit = largest_page > 0 ? std::min(largest_page, indexer.page_size) : indexer.page_size;
  if (!indexer.search_types && !caps.searches.empty()) return caps;
  const Strings types = indexer.search_types.value_or(Strings{"search"});
  std::erase_if(caps.searches, [&](const auto& search) { return std::ranges::count(types, search.first) == 0; });
  for (const auto& type : types) caps.searches.try_emplace(type, standard_searches().at(type));
  return caps;
}

bool names_an_id(const Parameters& parameters) {
  return std::ranges::any_of(id_names, [&](const char* name) { return parameters.contains(name); });
}

Outcome<Parameters> translate(const Query& query, const feed::Caps& abilities, const std::vector<int>& allowed) {
  std::optional<Parameters> sent;
  for (const std::string& function : {query.function, std::string("search")}) {
    const auto offered = abilities.searches.find(function);
    if (offered == abilities.searches.end()) continue;
    sent = restrict_to(offered->second, query.parameters);
    (*sent)["t"] = function;
    if (names_an_id(*sent) || !sent->contains("q") || std::ranges::count(offered->second, "q") > 0) break;
  }
  if (!sent) return fail(Fault(Reason::unavailable, "it does not offer t=" + query.function));
  if (names_an_id(query.parameters) && !names_an_id(*sent) && !names_a_title(query, *sent)) {
    return fail(Fault(Reason::unsupported, "it supports none of the ids"));
  }
  const auto categories = common_categories(query.categories, allowed);
  if (categories.empty() && !query.categories.empty()) {
    return fail(Fault(Reason::unsupported, "it is set to none of the categories"));
  }
  if (!categories.empty()) (*sent)["cat"] = fmt::to_string(fmt::join(categories, ","));
  for (auto& [name, value] : *sent) {
    if (name == "imdbid" && istarts_with(value, "tt")) value.erase(0, 2);
    if (name == "season" && value == "0") value = "00";  // NNTmux takes 0 for "not given"
  }
  return *std::move(sent);
}

}  // namespace weir::gateway
