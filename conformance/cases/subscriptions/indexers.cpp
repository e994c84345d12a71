#include "conformance/cases/subscriptions/subscriber.hpp"

namespace conform::subscriptions {
namespace {

using mocks::Indexer;

const std::string indexers_api = "/api/v1/indexers";

std::string define_indexer(Case& c, const Indexer& indexer, const Json& fields = Json::object()) {
  const Json wanted{{"name", c.name(indexer.host())}, {"url", indexer.url("/api")}, {"api_key", indexer.key()}};
  std::string id = c.api().post(indexers_api, wanted.merged(fields)).json()["id"].str();
  c.clean_up([&c, id] { c.api().del(indexers_api + "/" + id); });
  return id;
}

Json last_query(const Indexer& indexer) {
  Json query = Json::object();
  const auto searches = indexer.searches();
  for (const auto& [name, value] : searches.at(searches.size() - 1).query) {
    query = query.with(query[name].exists() ? name + " (again)" : name, value);
  }
  return query;
}

// Lists `count` results above the others, polls, and gives the number of pages read and of hits stored.
Json poll_after(Indexer& indexer, const Subscription& subscription, int count) {
  const std::size_t before = indexer.searches().size();
  indexer.fill("Batch" + std::to_string(before), count, mocks::unix_now());
  indexer.promote(count);
  const Json run = subscription.poll();
  return {indexer.searches().size() - before, run["accepted"].integer() + run["skipped"].integer()};
}

CASE("subscriptions/indexers/nzbs-and-torrents-arrive", "SUB-INDEXER-1") {
  Strings files;
  for (const mocks::IndexerTraits& traits : {mocks::IndexerTraits{}, {.quirks = {"torrents"}}}) {
    auto& indexer = c.mock<Indexer>(traits);
    files.push_back(indexer.file_of(indexer.add({"Show", mocks::unix_now(), 4321})));
    const Subscription subscription(c, source(indexer), taking());
    subscription.poll();
    EXPECT_HAS(subscription.item("Show"), R"({"source_category": "5040", "attributes": {"size": "4321"}})"_json);
  }
  expect_downloads(c, files);
}

CASE("subscriptions/indexers/what-is-sent", "SUB-INDEXER-2 SUB-INDEXER-3 SUB-INDEXER-4") {
  auto& indexer = c.mock<Indexer>();
  const Json search = R"({"source_categories": ["5040", "2000"],
    "indexer_search": {"query": "a & b !c", "max_age_days": 7, "hide_passworded": true, "pretime": 0}})"_json;
  const Json always{{"t", "search"}, {"limit", "100"}, {"offset", "0"}, {"extended", "1"}, {"apikey", indexer.key()}};
  Subscription(c, source(indexer), R"({"filters": {"title_contains": ["local"]}})"_json).poll();
  EXPECT_IS(last_query(indexer), always);
  Subscription(c, source(indexer), search).poll();
  const Json own =
      always.merged({{"cat", "5040,2000"}, {"q", "a & b !c"}, {"maxage", "7"}, {"pw", "2"}, {"pred", "0"}});
  EXPECT_IS(last_query(indexer), own);
  Subscription(c, source(indexer),
               search.with("url", indexer.url("/api?t=tvsearch&q=saved+one&cat=2040&rid=9&limit=5")))
      .poll();
  EXPECT_IS(last_query(indexer), own.merged({{"t", "tvsearch"}, {"q", "saved one"}, {"cat", "2040"}, {"rid", "9"}}));
}

CASE("subscriptions/indexers/taking-over-is-a-copy", "SUB-INDEXER-5") {
  auto& indexer = c.mock<Indexer>();
  const std::string id = define_indexer(c, indexer, {{"categories", Strings{"5040"}}});
  const Subscription plain(c, source("indexer", ""), {{"indexer_id", id}});
  const Subscription saved(c, source("indexer", indexer.url("/api?q=saved")), {{"indexer_id", id}});
  expect_answers(c, source("indexer", c.mock<Indexer>().url("/api")), std::vector<Json>{{{{"indexer_id", id}}, 422}});
  c.api()
      .put(indexers_api + "/" + id, {{"name", c.name("new")}, {"url", indexer.url("/api")}, {"api_key", "another-key"}})
      .json();
  EXPECT_IS(plain.poll()["error"], nullptr);
  EXPECT_HAS(last_query(indexer), {{"cat", "5040"}, {"apikey", indexer.key()}});
  EXPECT_STATUS(c.api().del(indexers_api + "/" + id), 204);
  EXPECT_IS(saved.poll()["error"], nullptr);
  EXPECT_HAS(last_query(indexer), {{"q", "saved"}, {"apikey", indexer.key()}});
}

CASE("subscriptions/indexers/the-key-is-hidden", "SUB-INDEXER-6") {
  auto& indexer = c.mock<Indexer>(mocks::IndexerTraits{.quirks = {"leaky", "file-guid"}});
  indexer.add({"Show", mocks::unix_now()});
  Subscription subscription(c, source(indexer),
                            reviewing({{"url", indexer.url("/api?t=search&apikey=pasted-stale-key")}}));
  EXPECT_IS(subscription.change({{"interval_seconds", 900}}).json()["has_secret"], true);
  subscription.poll();
  EXPECT_IS(last_query(indexer)["apikey"], indexer.key());
  EXPECT_IS(subscription.item("Show")["state"], "pending");
  EXPECT_LACKS(subscription.item("Show").dump(), indexer.key());
  indexer.spoil_searches(mocks::newznab_error(100, "No such key: " + indexer.key()));
  subscription.poll();
  expect_hidden(subscription, indexer.key());
  for (const std::string& file : c.has("own-server") ? mocks::files_below(c.server().dir()) : Strings()) {
    EXPECT_FALSE(mocks::contains(mocks::read_file(file), indexer.key())) << file;
  }
}

CASE("subscriptions/indexers/an-error-document-is-a-failure", "SUB-INDEXER-7") {
  const Subscription subscription(c, source(c.mock<Indexer>()), {{"api_key", "a-wrong-key"}});
  EXPECT_HAS(subscription.poll()["error"], "Incorrect user credentials");
  EXPECT_HAS(subscription.get(), {{"consecutive_failures", 1}, {"primed", false}});
}

CASE("subscriptions/indexers/pages-to-the-first-known-hit", "SUB-PAGING-1") {
  auto& indexer = c.mock<Indexer>();
  const Subscription subscription(c, source(indexer), R"({"filters": {"title_contains": ["Batch4 229"]}})"_json);
  EXPECT_IS(poll_after(indexer, subscription, 130), {2, 130});
  EXPECT_IS(poll_after(indexer, subscription, 0), {1, 0});
  EXPECT_IS(poll_after(indexer, subscription, 99), {1, 99});
  EXPECT_IS(poll_after(indexer, subscription, 230), {3, 230});
  EXPECT_IS(subscription.titles("pending"), Strings{"Batch4 229"});
  EXPECT_LACKS(subscription.runs().dump(), "paged through");
}

CASE("subscriptions/indexers/five-pages-then-twenty", "SUB-PAGING-2") {
  auto& indexer = c.mock<Indexer>();
  const Subscription subscription(c, source(indexer), R"({"filters": {"title_contains": ["nothing"]}})"_json);
  EXPECT_IS(poll_after(indexer, subscription, 520), {5, 500});
  EXPECT_LACKS(subscription.runs().dump(), "paged through");
  EXPECT_IS(poll_after(indexer, subscription, 2001), {20, 2000});
  EXPECT_HAS(subscription.runs().at(0).dump(), "paged through 2000");
}

CASE("subscriptions/indexers/a-rate-limit-keeps-nothing-and-misses-nothing", "SUB-PAGING-3", "clock") {
  std::vector<Subscription> limited;
  for (const auto& [fault, wait] : {std::pair(mocks::parse_fault("status=429,retry-after=900"), 900),
                                    {mocks::newznab_error(500, "Request limit reached"), 3600}}) {
    auto& indexer = c.mock<Indexer>();
    const Subscription& subscription =
        limited.emplace_back(c, source(indexer), R"({"enabled": true, "filters": {"title_contains": ["x"]}})"_json);
    subscription.await_run(1);
    indexer.spoil("/api", [](mocks::Reply&) {}, 1);
    indexer.spoil("/api", fault, 1);
    EXPECT_IS(poll_after(indexer, subscription, 150), {2, 0});
    EXPECT_IS(subscription.get()["consecutive_failures"], 0);
    EXPECT_IS(subscription.page("all")["total"], 0);
    EXPECT_NEAR(subscription.seconds_to_next_run(), wait, 60);
  }
  restart_later(c, 2h);
  for (const Subscription& subscription : limited) EXPECT_IS(subscription.await_run(3)["skipped"], 150);
}

CASE("subscriptions/indexers/caps", "SUB-CAPS-1") {
  auto& indexer = c.mock<Indexer>();
  const Subscription saved(c, source(indexer), {{"url", indexer.url("/api?t=search&q=saved")}});
  const Json unsaved = source(indexer).without("kind");
  for (const Response& answer : {c.api().post(subscriptions_api + "/caps", unsaved), c.api().post(saved.path("/caps")),
                                 c.api().post(indexers_api + "/" + define_indexer(c, indexer) + "/caps")}) {
    const Json caps = answer.json();
    EXPECT_IS(caps["limit_max"], 100);
    EXPECT_HAS(caps["searching"], "tv-search");
    EXPECT_IS(caps["categories"].find("id", "5040"), {{"id", "5040"}, {"name", "HD"}, {"parent_id", "5000"}});
  }
  indexer.spoil("/api", mocks::newznab_error(100, "Incorrect user credentials"));
  EXPECT_STATUS(c.api().post(saved.path("/caps")), 502);
  indexer.stop();
  EXPECT_STATUS(c.api().post(saved.path("/caps")), 502);
}

CASE("subscriptions/indexers/categories-are-mapped", "SUB-CAPS-2") {
  auto& indexer = c.mock<Indexer>();
  const auto listed = [&](const char* title, int category) {
    return indexer.file_of(indexer.add({title, mocks::unix_now(), 1000, category}));
  };
  const std::string show = listed("Show", 5040), film = listed("Film", 2040), book = listed("Book", 7020);
  const auto mapping = [&](const char* from, const char* to) {
    return Json{{"source_category", from}, {"category_id", make_category(c, to)}};
  };
  std::vector<Json> map{mapping("5040", "tv")};
  Subscription subscription(c, source(indexer),
                            reviewing({{"category_id", make_category(c, "own")}, {"category_map", map}}));
  subscription.poll();
  map.push_back(mapping("2040", "films"));
  subscription.change({{"category_map", map}}).json();
  subscription.decide_all({{"state", "queued"}});
  expect_downloads(c, {show}, c.folder("tv"));
  expect_downloads(c, {film}, c.folder("films"));
  expect_downloads(c, {book}, c.folder("own"));
}

CASE("subscriptions/indexers/attributes", "SUB-ATTR-1 SUB-ATTR-2") {
  auto& indexer = c.mock<Indexer>();
  const Fields details{{"coverurl", "https://covers.example.org/1.jpg"},
                       {"imdb", "0123456"},
                       {"imdbscore", "7.5"},
                       {"imdbplot", "A plot."},
                       {"season", "S02"},
                       {"episode", "E03"},
                       {"resolution", "1080p"},
                       {"video", "x264"},
                       {"audio", "AAC"},
                       {"genre", "Drama"},
                       {"grabs", "12"},
                       {"unheard_of", "kept"}};
  indexer.add({.title = "Rich", .attributes = details});
  indexer.add({.title = "Leaky",
               .attributes = {{"note", "for " + indexer.key() + " only"},
                              {"Passkey", "p4ssk3y"},
                              {"rsstoken", "t0k3n"},
                              {"coverurl", "javascript:alert(1)"},
                              {"backdropcoverurl", "/relative.jpg"}}});
  const Subscription subscription(c, source(indexer), reviewing());
  subscription.poll();
  const Json rich = subscription.item("Rich")["attributes"], leaky = subscription.item("Leaky")["attributes"];
  for (const auto& [name, value] : details) EXPECT_IS(rich[name], value);
  EXPECT_HAS(leaky["note"], " only");
  for (const std::string& gone : Strings{indexer.key(), "p4ssk3y", "t0k3n", "coverurl"}) {
    EXPECT_LACKS(leaky.dump(), gone);
  }
  EXPECT_IS(indexer.count(), 1);
}

CASE("subscriptions/indexers/attribute-bounds", "SUB-ATTR-3") {
  auto& indexer = c.mock<Indexer>();
  Fields many{{"Long", std::string(2000, 'x')},
              {"twice", "1"},
              {"twice", "2"},
              {"empty", ""},
              {"page", "https://example.org/?id=1&token=t0k3n"}};
  for (const std::string& name : numbered("field", 60)) many.emplace_back(name, "v");
  indexer.add({.title = "Show", .attributes = many});
  const Subscription subscription(c, source(indexer), reviewing());
  subscription.poll();
  const Json kept = subscription.item("Show")["attributes"];
  EXPECT_IS(Json({kept.size(), kept["long"].str().size(), kept["twice"], kept["empty"].exists()}),
            {40, 1024, "2", false});
  EXPECT_IS(kept["page"], "https://example.org/?id=1&token=%5Bredacted%5D");
}

CASE("subscriptions/indexers/archive-passwords", "SUB-ATTR-4", "own-server") {
  auto& client = c.mock<mocks::DownloadClient>(mocks::DownloadClient::programs().back());
  c.configure(client_settings(client.type(), client.url()).with("race.clients", Strings{"client"}));
  auto& indexer = c.mock<Indexer>();
  const std::int64_t now = mocks::unix_now();
  indexer.add({"Marked {{open sesame}}", now});
  indexer.add({.title = "Stated", .date = now, .attributes = {{"password", "hunter2"}}});
  indexer.add({.title = "Flagged", .date = now, .attributes = {{"password", "1"}}});
  const Subscription subscription(c, source(indexer), taking());
  subscription.poll();
  c.until_is("the client's passwords",
             [&] {
               Json passwords = Json::object();
               for (const auto& download : client.downloads()) {
                 passwords = passwords.with(mocks::split(download.id, ' ').at(0), download.password);
               }
               return passwords;
             },
             {{"Marked", "open sesame"}, {"Stated", "hunter2"}, {"Flagged", ""}});
  EXPECT_IS(subscription.item("Flagged")["attributes"]["password"], "1");
}

CASE("subscriptions/indexers/defined", "SUB-SEARCH-1") {
  auto& indexer = c.mock<Indexer>();
  const Json stored = c.api().get(indexers_api + "/" + define_indexer(c, indexer)).json();
  EXPECT_HAS(stored,
             {{"url", indexer.url("/api")}, {"has_secret", true}, {"enabled", true}, {"list_style", "compact"}});
  EXPECT_LACKS(c.api().get(indexers_api).body, indexer.key());
  EXPECT_IS(c.api().post(indexers_api, stored.with("api_key", "a-key")).any_json()["code"], "indexer.name_taken");
  EXPECT_IS(c.api().post(indexers_api, stored.with("name", c.name("keyless"))).any_json()["code"],
            "indexer.api_key_missing");
}

CASE("subscriptions/indexers/search-and-grab", "SUB-SEARCH-2", "adds") {
  auto &sound = c.mock<Indexer>(), &refusing = c.mock<Indexer>(), &garbled = c.mock<Indexer>();
  const auto listing = sound.add({"Vexmoor", mocks::unix_now(), 4321, 5040, {{"tvdbid", "77"}}});
  garbled.spoil_searches([](mocks::Reply& reply) { reply = mocks::typed("text/html", "<html>Sign in</html>"); });
  const Strings ids{define_indexer(c, sound), define_indexer(c, refusing, {{"api_key", "a-wrong-key"}}),
                    define_indexer(c, garbled)};
  const Json answer = c.api()
                          .post(indexers_api + "/search",
                                {{"indexer_ids", ids}, {"query", "vexmoor"}, {"search_type", "tv"}, {"tvdb_id", 77}})
                          .json();
  EXPECT_HAS(last_query(sound), {{"t", "tvsearch"}, {"q", "vexmoor"}, {"tvdbid", "77"}});
  EXPECT_IS(answer["indexers"].find("indexer_id", ids[1])["error"]["code"], "indexer.credentials_refused");
  EXPECT_IS(answer["indexers"].find("indexer_id", ids[2])["error"]["code"], "indexer.answer_invalid");
  const Json hit = answer["hits"].at(0);
  EXPECT_HAS(
      hit,
      {{"indexer_id", ids[0]}, {"title", "Vexmoor"}, {"kind", "nzb"}, {"size_bytes", 4321}, {"passworded", false}});
  EXPECT_LACKS(answer.dump(), sound.key());
  const std::vector<Json> items{hit, hit.with("download", refusing.url("/getnzb/1?r=rdownloader-indexer-key"))};
  const Json grabbed = c.api().post(indexers_api + "/grab", {{"items", items}}).json();
  EXPECT_IS(Json({grabbed["imports"].size(), grabbed["failed"].size()}), {1, 1});
  for (const auto& request : refusing.requests()) EXPECT_LACKS(request.target, sound.key());
  expect_downloads(c, {sound.file_of(listing)});
}

}  // namespace
}  // namespace conform::subscriptions
