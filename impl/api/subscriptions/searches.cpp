#include "api/subscriptions/operation.hpp"
#include "base/url.hpp"
#include "subscribing/indexers.hpp"
#include "subscription/indexer_items.hpp"

namespace weir::api::subscriptions {
namespace {

using subscription::Reference;

enum class SearchType { search, tv, movie };
constexpr auto names_of(SearchType /*value*/) { return std::array{"search", "tv", "movie"}; }

struct WantedResult {
  std::string indexer, download, title, magnet;
};

void read_fields(JsonReader& reader, WantedResult& wanted) {
  reader.require("indexer_id", wanted.indexer)
      .require("download", wanted.download)
      .require("title", wanted.title)
      .read("magnet", wanted.magnet);
}

Json result_json(const store::DefinedIndexer& indexer, const subscription::Candidate& result) {
  const feed::Item& entry = result.entry;
  const bool is_torrent = is_magnet(entry.download_url) || entry.media_type.find("bittorrent") != std::string::npos ||
                          find_field(entry.attributes, "seeders");
  Json json{{"indexer_id", indexer.uid},
            {"indexer_name", indexer.name},
            {"title", entry.title},
            {"download", entry.download_url},
            {"guid", entry.guid},
            {"passworded",
             find_field(entry.attributes, "password") || !subscription::split_password(entry.title).first.empty()},
            {"kind", is_torrent ? "torrent" : "nzb"}};
  if (entry.size > 0) json["size_bytes"] = entry.size;
  if (entry.published) json["published_at"] = format_rfc3339(*entry.published);
  if (!result.categories.empty()) json["category"] = result.categories.back();
  if (!entry.magnet.empty()) json["magnet"] = entry.magnet;
  for (const auto& [name, value] : entry.attributes) {
    json["metadata"][name] = value;
    if (name == "coverurl") json["cover_url"] = value;
    if (const auto count = parse_number(value); count && (name == "grabs" || name == "seeders" || name == "leechers")) {
      json[name] = *count;
    }
  }
  return json;
}

Result<Json> search_indexers(const Call& call) {
  subscribing::IndexerQuery query;
  std::vector<Reference> categories;
  SearchType type{};
  int limit = 100;
  std::uint32_t offset = 0;
  JsonReader reader(call.input);
  read_fields(reader, query.search);
  reader.read("indexer_ids", query.indexers)
      .read("categories", categories)
      .read("limit", limit)
      .read("offset", offset)
      .read("search_type", type);
  query.parameters = {{"t", type == SearchType::tv ? "tvsearch" : weir::name_of(type)},
                      {"limit", std::to_string(limit)},
                      {"offset", std::to_string(offset)}};
  for (const auto& [field, parameter] : {std::pair("season", "season"),
                                         {"episode", "ep"},
                                         {"tvdb_id", "tvdbid"},
                                         {"tvmaze_id", "tvmazeid"},
                                         {"imdb_id", "imdbid"},
                                         {"tmdb_id", "tmdbid"}}) {
    Reference value;
    reader.read(field, value);
    if (!value.text.empty()) {
      query.parameters.emplace_back(parameter, value.text.substr(value.text.starts_with("tt") ? 2 : 0));
    }
  }
  TRY(reader.status());
  if (limit < 1 || limit > 500) return fail_as("indexer.limit_invalid", Errc::invalid, "limit must be 1 to 500");
  query.categories = TRY(subscription::read_category_list(categories));

  Json answer{{"hits", Json::array()}, {"indexers", Json::array()}};
  for (const auto& [indexer, results, total] : TRY(subscribing::search_indexers(call.pipeline, query))) {
    const std::int64_t returned = results ? std::ssize(*results) : 0;
    Json& outcome = answer["indexers"].emplace_back(
        Json{{"indexer_id", indexer.uid},
             {"indexer_name", indexer.name},
             {"returned", returned},
             {"more", total > 0 ? offset + returned < total && returned > 0 : returned >= limit}});
    if (total) outcome["total"] = *total;
    if (!results) outcome["error"] = error_json(results.error(), "message");
    for (const auto& result : results.value_or(sources::Candidates())) {
      answer["hits"].push_back(result_json(indexer, result));
    }
  }
  return answer;
}

Result<Json> grab_results(const Call& call) {
  std::vector<WantedResult> items;
  Reference category;
  TRY(JsonReader(call.input).require("items", items).read("category_id", category).status());
  if (items.empty() || items.size() > 50) {
    return fail_as("request.bulk_range", Errc::invalid, "items must hold 1 to 50 results");
  }
  Json answer{{"imports", Json::array()}, {"torrents", Json::array()}, {"failed", Json::array()}};
  for (const auto& item : items) {
    auto grab = subscribing::grab_result(call.pipeline, item.indexer, item.download, item.title, category.text);
    if (!grab && is_magnet(item.magnet)) {
      grab = subscribing::grab_result(call.pipeline, item.indexer, item.magnet, item.title, category.text);
    }
    if (!grab) {
      answer["failed"].push_back({{"title", item.title}, {"error", error_json(grab.error(), "message")}});
      continue;
    }
    answer[grab->kind == payload::Kind::nzb ? "imports" : "torrents"].push_back(
        {{"title", grab->title},
         {"info_hash", or_null(grab->info_hash)},
         {"client", grab->client},
         {"already", grab->state == store::GrabState::already}});
  }
  return answer;
}

}  // namespace

std::vector<Operation> search_operations() {
  return {{"POST", "/indexers/search", Scope::intake, search_indexers, 200, "search_indexers",
           "query:string indexer_ids:array categories:array limit:integer offset:integer search_type:string "
           "season:integer episode:integer"
           " tvdb_id:string tvmaze_id:string imdb_id:string tmdb_id:string max_age_days:integer "
           "hide_passworded:boolean pretime:integer",
           "Search the defined indexers. The search_type is search, tv or movie. Each indexer spends one API hit."},
          {"POST", "/indexers/grab", Scope::intake, grab_results, 200, "grab_indexer_results",
           "items:objects! category_id:string",
           "Download up to 50 search results. Each item has the indexer_id, download and title of a hit."}};
}

}  // namespace weir::api::subscriptions
