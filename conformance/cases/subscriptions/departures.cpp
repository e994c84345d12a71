#include "conformance/cases/newznab/hydra.hpp"
#include "mocks/proxy.hpp"

#include "conformance/cases/subscriptions/subscriber.hpp"

namespace conform::subscriptions {
namespace {

// The verdicts of the poll after an automatic subscription's history is cleared.
Json verdicts_after_clearing(Case& c) {
  auto& podcast = c.mock<Podcast>();
  podcast.publish({"Backlog"});
  const Subscription subscription(c, source(podcast), {{"mode", "auto_queue"}});
  subscription.poll();
  podcast.publish({"Had"});
  subscription.poll();
  c.api().del(subscription.path("/history")).json();
  podcast.publish({"New"});
  subscription.poll();
  return subscription.verdicts();
}

CASE("subscriptions/documented/clearing-makes-listed-items-new", "SUB-PEER-2") {
  c.answer(verdicts_after_clearing(c)["Had"] == "queued");
}

CASE("safety/subscriptions/clearing-queues-nothing", "SAFE-SUB-CLEAR") {
  EXPECT_IS(verdicts_after_clearing(c), {{"Backlog", "pending"}, {"New", "pending"}});
  expect_downloads(c, {"Had"});
}

CASE("safety/subscriptions/a-new-address-queues-nothing-old", "SAFE-SUB-CHANGE") {
  auto &first = c.mock<Podcast>(), &second = c.mock<Podcast>();
  second.publish({"Old"});
  Subscription subscription(c, source(first), {{"mode", "auto_queue"}});
  subscription.poll();
  subscription.change(source(second)).json();
  subscription.poll();
  second.publish({"New"});
  subscription.poll();
  EXPECT_IS(subscription.verdicts(), {{"Old", "pending"}, {"New", "queued"}});
}

CASE("safety/subscriptions/a-search-changed-during-the-first-poll", "SAFE-SUB-CHANGE") {
  auto& indexer = c.mock<mocks::Indexer>();
  indexer.add({"Old film", mocks::unix_now(), 1000, 2040});
  const mocks::Gate gate = indexer.hold("/api");
  Subscription subscription(c, source(indexer), {{"mode", "auto_queue"}, {"source_categories", Strings{"5040"}}});
  subscription.start_poll();
  c.until("the indexer is asked", [&] { return indexer.in_flight() == 1; });
  subscription.change({{"source_categories", Strings{"2040"}}}).json();
  gate.open();
  subscription.start_poll();
  c.until("the film is seen", [&] { return subscription.item("Old film").exists(); });
  EXPECT_NE(subscription.item("Old film")["state"], Json("queued"));
}

CASE("safety/subscriptions/switching-off-stops-what-is-on-its-way", "SAFE-SUB-OFF") {
  auto& podcast = c.mock<Podcast>();
  podcast.publish({"Stuck"});
  podcast.spoil("/media/*", "status=500");
  const Subscription subscription(c, source(podcast), taking({{"enabled", true}}));
  await_failure(c, "Stuck");
  podcast.publish({"In flight"});
  const mocks::Gate gate = podcast.hold("/feed.xml");
  subscription.start_poll();
  c.until("the feed is asked again", [&] { return podcast.count("/feed.xml") == 2; });
  c.api().post(subscription.path("/disable")).json();
  gate.open();
  Subscription(c, source(podcast)).poll();  // on the same host, so it runs afterwards
  EXPECT_IS(subscription.titles("queued"), Json::list());
  EXPECT_IS(subscription.item("Stuck")["state"], "pending");
}

CASE("safety/subscriptions/one-torrent-from-two-sources", "SAFE-SUB-HASH") {
  auto& tracker = c.tracker();
  const Release release = tracker.publish("/a.xml", "Vexmoor.S01E01");
  tracker.publish("/b.xml", release.as_magnet());
  for (const char* feed : {"/a.xml", "/b.xml"}) {
    Subscription(c, source("feed", tracker.url(feed)), taking()).poll();
    expect_downloads(c, {release.torrent.bytes});
  }
}

CASE("safety/subscriptions/a-watch-folder-gets-the-password", "SAFE-SUB-PASSWORD") {
  auto& indexer = c.mock<mocks::Indexer>();
  indexer.add({"Show {{a<b&c/d}}", mocks::unix_now()});
  Subscription(c, source(indexer), taking()).poll();
  c.until("the NZB arrives", [&] { return downloads(c).size() == 1; });
  EXPECT_HAS(downloads(c).at(0), R"(<head><meta type="password">a&lt;b&amp;c/d</meta></head><file )");
}

CASE("safety/subscriptions/a-download-stays-in-its-folder", "SAFE-SUB-NAME") {
  auto& podcast = c.mock<Podcast>();
  podcast.list({{.title = "../../Title", .path = "/media/Title.mp3"},
                {.title = "Address", .path = "/media/..%2F..%2FAddress.mp3"},
                {.title = ".Header\nline", .path = "/media/Header.mp3"}});
  podcast.spoil("/media/Header.mp3", [](mocks::Reply& reply) {
    reply.headers.emplace_back("Content-Disposition", R"(attachment; filename="../.Header.mp3")");
  });
  Subscription(c, source(podcast), taking({{"category_id", make_category(c, "talks")}})).poll();
  expect_downloads(c, {"Address", "Header", "Title"}, c.folder("talks"));
  for (const std::string& file : mocks::files_below(c.folder("talks"))) {
    EXPECT_IS(mocks::regex_replace(file, R"(/[^./\n][^/\n]*$)", ""), c.folder("talks"));
  }
}

CASE("safety/subscriptions/a-download-resumes", "SAFE-SUB-RESUME", "outbox") {
  const std::string first = mocks::join(numbered("a", 40000), ""), second = mocks::join(numbered("b", 40000), "");
  struct Row {
    const std::string* later;
    bool knows_ranges;
  };
  Strings wanted;
  for (const Row& row : {Row{&first, true}, {&second, true}, {&first, false}}) {
    auto& podcast = c.mock<Podcast>();
    podcast.publish({"Long"});
    podcast.on("/media/*", [=](const mocks::Request& request) { return mocks::hosted(request, "audio/mpeg", first); });
    podcast.spoil("/media/*", "cut=100000", 1);
    podcast.hold("/media/*");
    Subscription(c, source(podcast), taking()).poll();
    c.until("the rest is asked for", [&] { return podcast.count("/media/*") == 2; });
    EXPECT_IS(podcast.requests("/media/*").at(1).header("Range"), "bytes=100000-");
    EXPECT_IS(downloads(c).size(), wanted.size());
    c.server().kill();
    podcast.heal("*");
    podcast.on("/media/*", [row, body = *row.later](const mocks::Request& request) {
      return row.knows_ranges ? mocks::hosted(request, "audio/mpeg", body) : mocks::typed("audio/mpeg", body);
    });
    c.server().start();
    wanted.push_back(*row.later);
    expect_downloads(c, wanted);
    EXPECT_IS(podcast.requests("/media/*").back().status == 206, wanted.size() == 1);
  }
}

CASE("safety/subscriptions/one-budget-with-searches", "SAFE-SUB-BUDGET", "own-server") {
  Hydra hydra(c);
  auto& indexer = hydra.add("a", {{"apiHitLimit", 3}, {"resetTime", time_of_day(12h)}});
  hydra.search("one").items();
  const Subscription subscription(c, source(indexer));
  for (int poll = 0; poll < 2; ++poll) EXPECT_IS(subscription.poll()["error"], nullptr);
  EXPECT_IS(hydra.search("two").error, 910);
  EXPECT_IS(subscription.poll()["error"].type(), "string");
  EXPECT_IS(subscription.get()["consecutive_failures"], 0);
  EXPECT_NEAR(subscription.seconds_to_next_run(), 12 * 3600, 300);
  EXPECT_IS(indexer.searches().size(), 3);
}

CASE("safety/subscriptions/each-kind-leaves-by-its-category-s-route", "SAFE-SUB-ROUTE") {
  auto& proxy = c.mock<mocks::Proxy>();
  c.configure({{"hoard.proxy", proxy.url("socks5h")}});
  auto& podcast = c.mock<Podcast>();
  auto& indexer = c.mock<mocks::Indexer>();
  auto& forge = c.mock<mocks::Forge>("github");
  auto& site = c.mock<mocks::ReleaseSite>();
  podcast.publish({"Talk"});
  const auto listing = indexer.add({"Show"});
  forge.release("v1", {{"tool.zip"}});
  site.post("A.S01E01");
  const Json category = make_category(c, "far", "hoard");
  for (const Json& watched : {source(podcast), source(indexer), source(forge), recognised(c, site)}) {
    EXPECT_HAS(Subscription(c, watched).poll()["error"], "kill switch");
    const Subscription subscription(c, watched, reviewing({{"category_id", category}}));
    subscription.poll();
    subscription.decide_all({{"state", "queued"}});
  }
  expect_downloads(c, {"Talk", indexer.file_of(listing), "tool.zip", "A.S01E01"}, c.folder("far"));
  for (const auto* mock : std::initializer_list<mocks::HttpServer*>{&podcast, &indexer, &forge, &site}) {
    for (const auto& request : mock->requests()) EXPECT_IS(request.peer, proxy.host()) << request.target;
  }
}

CASE("safety/subscriptions/a-key-stays-with-its-server", "SAFE-SUB-KEY") {
  auto &own = c.mock<mocks::Indexer>(), &other = c.mock<mocks::Indexer>();
  Subscription subscription(c, source(own));
  EXPECT_IS(subscription.change({{"url", other.url("/api")}}).json()["has_secret"], false);
  EXPECT_IS(subscription.poll()["error"].type(), "string");
  EXPECT_IS(other.count(), 0);
}

CASE("safety/subscriptions/passkeys-stay-out-of-exports", "SAFE-SUB-EXPORT", "own-server") {
  auto& podcast = c.mock<Podcast>();
  const std::string key = "0123456789abcdef0123456789abcdef";
  const Strings addresses{podcast.url("/feed.xml?cat=5&passkey=" + key), podcast.url("/rss/" + key + "/feed.xml"),
                          mocks::replace_all(podcast.feed_url(), "//", "//me:" + key + "@"),
                          podcast.url("/feed.xml?cat=5")};
  for (const std::string& url : addresses) Subscription(c, source("feed", url), {{"enabled", true}}).await_run(1);
  const Json bundle = c.api().get(subscriptions_api + "/export").json();
  EXPECT_LACKS(bundle.dump() + c.server().log() + tool(c.api(), "list_subscriptions").dump(), key);
  const Client other = c.replica().api();
  other.post(subscriptions_api + "/import", bundle).json();
  EXPECT_IS(other.get(subscriptions_api).json().pluck("enabled"), {false, false, false, true});
}

CASE("safety/subscriptions/mcp-sees-no-password-of-a-link", "SAFE-SUB-EXPORT") {
  const std::string link =
      mocks::replace_all(c.mock<Podcast>().url("/a.mp3?token=t0k3n-of-the-link"), "//", "//me:pass-phrase@");
  const Subscription subscription(c, script(c, "list.sh", "echo '" + link + "'"));
  subscription.poll();
  const Json shown = tool(c.api(), "list_subscription_items", {{"id", subscription.id}})["items"].at(0);
  EXPECT_HAS(shown["url"], "/a.mp3");
  for (const char* secret : {"pass-phrase", "t0k3n-of-the-link"}) EXPECT_LACKS(shown.dump(), secret);
}

CASE("safety/subscriptions/scoped-keys", "SAFE-SUB-SCOPES", "scoped-keys own-server") {
  const Client admin = with_scopes(c, {"api:admin"}), all = with_scopes(c, {"api:*"});
  EXPECT_STATUS(admin.post("/api/v1/keys", {{"name", "stronger"}, {"scopes", Strings{"api:secrets"}}}), 403);
  for (const char* path : {"/api/rss/feeds", "/api/v2/rss/items"}) {
    EXPECT_STATUS(with_scopes(c, {"api:read"}).get(path), 401, 403);
  }
  const Json keys = admin.get("/api/v1/keys").json();
  EXPECT_LACKS(keys.dump(), all.headers.back().second.substr(7));
  EXPECT_STATUS(all.get(subscriptions_api), 200);
  EXPECT_STATUS(admin.del("/api/v1/keys/" + keys.find("scopes", Strings{"api:*"})["id"].str()), 204);
  EXPECT_STATUS(all.get(subscriptions_api), 401);
}

}  // namespace
}  // namespace conform::subscriptions
