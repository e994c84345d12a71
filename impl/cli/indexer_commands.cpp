#include "cli/lookups.hpp"
#include "config/data_dir.hpp"

namespace weir::cli {
namespace {

std::string indexer_route(const Json& indexer) { return "/api/v1/indexers/" + text_at(indexer, "id"); }

Result<> list_indexers(Call& call) {
  const Json indexers = TRY(call.get("/api/v1/indexers"));
  return call.table(indexers, indexers,
                    {{"INDEXER", "name"},
                     {"ENABLED", "enabled"},
                     {"KEY", "has_secret"},
                     {"CATEGORIES", "categories"},
                     {"URL", "url"}},
                    "No indexers yet. Add one with \"weir indexer add NAME URL --api-key -\".");
}

Result<> add_indexer(Call& call) {
  TRY(call.done(TRY(call.send("POST", "/api/v1/indexers", TRY(call.body()))), "Added indexer " + call.text("NAME")));
  call.say("Next: weir indexer test " + call.text("NAME"), Style::dim);
  return {};
}

Result<> edit_indexer(Call& call) {
  const Json stored = TRY(find_indexer(call, call.text("INDEXER")));
  const Json saved = TRY(call.send("PUT", indexer_route(stored), TRY(call.body(stored))));
  return call.done(saved, "Saved indexer " + text_at(saved, "name"));
}

Result<> test_indexer(Call& call) {
  call.waiting_for = "Asking " + call.text("INDEXER");
  const Json caps = TRY(call.send("POST", indexer_route(TRY(find_indexer(call, call.text("INDEXER")))) + "/caps"));
  call.say("It answers, and offers " + text_at(caps, "searching"), Style::green);
  return call.table(caps, caps.at("categories"), {{"ID", "id"}, {"CATEGORY", "name"}, {"PARENT", "parent_id"}}, "");
}

Result<> remove_indexer(Call& call) {
  const Json indexer = TRY(find_indexer(call, call.text("INDEXER")));
  TRY(call.confirm(fmt::format("Remove indexer {} and its key?", text_at(indexer, "name"))));
  TRY(call.send("DELETE", indexer_route(indexer)));
  return call.done({{"removed", indexer.at("id")}}, "Removed indexer " + text_at(indexer, "name"));
}

// The hits of the last search are kept for "weir grab", which then costs the indexer no second search.
Result<Path> last_search_file() {
  const auto home = config::environment("HOME");
  const auto cache = config::environment("XDG_CACHE_HOME");
  if (!home && !cache) return fail(Errc::invalid, "HOME is not set, so the last search cannot be kept");
  const Path folder = (cache ? Path(*cache) : Path(*home) / ".cache") / "weir";
  TRY(make_folder(folder));
  return folder / "last-search.json";
}

Result<> search_indexers(Call& call) {
  Json body{{"search_type", call.has("--season") || call.has("--tvdb") ? "tv"
                            : call.has("--imdb") || call.has("--tmdb") ? "movie"
                                                                       : "search"}};
  if (call.has("WORD")) body["query"] = join(call.list("WORD"), " ");
  for (const auto& name : call.list("--indexer")) body["indexer_ids"].push_back(TRY(find_indexer(call, name)).at("id"));
  call.waiting_for = "Searching";
  Json answer = TRY(call.send("POST", "/api/v1/indexers/search", TRY(call.body(body))));
  Json& hits = answer.at("hits");
  for (std::size_t at = 0; at < hits.size(); ++at) hits[at]["number"] = at + 1;
  TRY(write_file(TRY(last_search_file()), hits.dump(), 0600));
  TRY(call.table(answer, hits,
                 {{"#", "number"},
                  {"TITLE", "title"},
                  {"SIZE", "size_bytes", Form::size},
                  {"AGE", "published_at", Form::when},
                  {"SEEDS", "seeders"},
                  {"KIND", "kind"},
                  {"INDEXER", "indexer_name"}},
                 "Nothing was found."));
  std::size_t failed = 0;
  for (const Json& indexer : answer.at("indexers")) {
    if (text_at(indexer, "error").empty()) continue;
    call.say(text_at(indexer, "indexer_name") + ": " + text_at(indexer, "error/message"), Style::red);
    ++failed;
  }
  if (failed > 0 && failed == answer.at("indexers").size()) return fail(Errc::failed, "no indexer answered");
  if (!hits.empty()) call.say("Next: weir grab NUMBER", Style::dim);
  return {};
}

Result<> grab_hits(Call& call) {
  const Json hits = Json::parse(read_file(TRY(last_search_file())).value_or(""), nullptr, false);
  if (!hits.is_array()) {
    return fail(Errc::conflict, "there is no search to grab from\nRun \"weir search WORDS\" first.");
  }
  Json body = TRY(call.body());
  for (const auto& number : call.list("NUMBER")) {
    const auto at = parse_number<std::size_t>(number).value_or(0);
    if (at < 1 || at > hits.size()) {
      return call.stop(Exit::not_found, fmt::format("no hit {}: the last search has {}", number, hits.size()));
    }
    Json& item = body["items"].emplace_back();
    for (const char* key : {"indexer_id", "download", "title", "magnet"}) {
      if (hits[at - 1].contains(key)) item[key] = hits[at - 1].at(key);
    }
  }
  call.waiting_for = "Downloading";
  const Json answer = TRY(call.send("POST", "/api/v1/indexers/grab", body));
  const Json& failed = answer.at("failed");
  for (const Json& one : failed) call.say(text_at(one, "title") + ": " + text_at(one, "error/message"), Style::red);
  TRY(call.done(answer, "Grabbed " + counted(std::ssize(body["items"]) - std::ssize(failed), "release")));
  if (!failed.empty()) return fail(Errc::failed, "{} failed", counted(std::ssize(failed), "release"));
  return {};
}

}  // namespace

Commands indexer_commands() {
  using enum Value;
  const Options indexer{{"INDEXER", text, "Its name or id"}};
  const Options fields = Options{{"--api-key", secret, "Your key there", "/api_key"},
                                 {"--source-category", list, "A category number to search", "/categories"},
                                 {"--enabled", flag, "Whether it is searched", "/enabled"},
                                 set_option()} +
                         remote_options();
  return {
      {"indexer", "Keep the Newznab and Torznab indexers"},
      {"indexer list", "List the indexers", list_indexers, remote_options(), "weir indexer list"},
      {"indexer add", "Add an indexer", add_indexer,
       Options{{"NAME", text, "Its name", "/name"}, {"URL", text, "The address of its API", "/url"}} + fields,
       "weir indexer add Main https://indexer.example.org/api --api-key -"},
      {"indexer edit", "Change what is named, and keep the rest", edit_indexer,
       indexer + Options{{"--name", text, "A new name", "/name"}, {"--url", text, "A new address", "/url"}} + fields,
       "weir indexer edit Main --no-enabled"},
      {"indexer test", "Ask an indexer what it offers", test_indexer, indexer + remote_options(),
       "weir indexer test Main"},
      {"indexer remove", "Remove an indexer", remove_indexer, indexer + confirm_options(), "weir indexer remove Main"},
      {"search", "Search the indexers", search_indexers,
       Options{
           {"[WORD...]", list, "What to search for"},
           {"--indexer", list, "Ask only this one"},
           {"--type", text, "The kind of search (default: by the other options)", "/search_type", "search|tv|movie"},
           {"--season", number, "A season", "/season"},
           {"--episode", number, "An episode", "/episode"},
           {"--tvdb", number, "A TVDB id", "/tvdb_id"},
           {"--imdb", text, "An IMDb id", "/imdb_id"},
           {"--tmdb", number, "A TMDB id", "/tmdb_id"},
           {"--source-category", list, "A category number", "/categories"},
           {"--max-age-days", number, "The oldest to ask for", "/max_age_days"},
           {"--hide-passworded", flag, "Leave out releases that need a password", "/hide_passworded"},
           {"--limit", number, "How many from each indexer (default: 100)", "/limit"},
           {"--offset", number, "How many to pass over", "/offset"},
           set_option()} +
           remote_options(),
       "weir search lantern road --season 2"},
      {"grab", "Download hits of the last search", grab_hits,
       Options{{"NUMBER...", list, "Their numbers in its list"},
               {"--category", text, "Their category", "/category_id"}} +
           remote_options(),
       "weir grab 1 4 --category tv"}};
}

}  // namespace weir::cli
