#include <set>

#include "conformance/cases/subscriptions/subscriber.hpp"

namespace conform::subscriptions {
namespace {

CASE("subscriptions/modes/review-waits-and-automatic-downloads", "SUB-MODE-1") {
  auto &reviewed = c.mock<Podcast>(), &automatic = c.mock<Podcast>();
  const Subscription review(c, source(reviewed)), queue(c, source(automatic), {{"mode", "auto_queue"}});
  review.poll();
  queue.poll();
  reviewed.publish({"Waits"});
  automatic.publish({"Goes"});
  review.poll();
  queue.poll();
  expect_downloads(c, {"Goes"});
  EXPECT_IS(review.verdicts(), {{"Waits", "pending"}});
  EXPECT_IS(queue.verdicts(), {{"Goes", "queued"}});
}

CASE("subscriptions/modes/category-and-priority", "SUB-MODE-2", "own-server") {
  auto& client = c.mock<mocks::DownloadClient>(mocks::DownloadClient::programs().back());
  c.configure(client_settings(client.type(), client.url()).with("race.clients", Strings{"client"}));
  auto& indexer = c.mock<mocks::Indexer>();
  indexer.add({"Show", mocks::unix_now() - 60});
  Subscription(c, source(indexer), taking({{"category_id", make_category(c, "tv")}, {"priority", "high"}})).poll();
  c.until("the client has it", [&] { return !client.downloads().empty(); });
  EXPECT_IS(client.downloads().at(0).priority, 1);
  EXPECT_IS(client.downloads().at(0).category, c.name("tv"));
}

CASE("subscriptions/polling/each-keeps-its-own-schedule", "SUB-POLL-1", "clock") {
  auto& podcast = c.mock<Podcast>();
  const Subscription off(c, source(podcast), {{"interval_seconds", 300}});
  const Subscription daily(c, source(podcast), {{"enabled", true}, {"interval_seconds", 86400}});
  const Subscription hourly(c, source(podcast), {{"enabled", true}, {"interval_seconds", 3600}});
  daily.await_run(1);
  hourly.await_run(1);
  restart_later(c, 2h);
  hourly.await_run(2);
  hourly.poll();
  EXPECT_IS(Json({off.runs().size(), daily.runs().size()}), {0, 1});
}

CASE("subscriptions/polling/jitter", "SUB-POLL-2") {
  std::set<std::int64_t> waits;
  for (int at = 0; at < 8; ++at) {
    const Subscription subscription(c, source(c.mock<Podcast>()), {{"interval_seconds", 86400}});
    subscription.poll();
    waits.insert(subscription.seconds_to_next_run());
  }
  EXPECT_GT(*waits.rbegin() - *waits.begin(), 5);
  EXPECT_GT(*waits.begin(), 86400 / 2);
  EXPECT_LT(*waits.rbegin(), 86400 * 2);
}

// The wait after each of ten failures in a row, and then after a success.
std::vector<double> waits_while_failing(Case& c) {
  auto& podcast = c.mock<Podcast>();
  podcast.spoil("/feed.xml", "status=500", 10);
  const Subscription subscription(c, source(podcast), {{"interval_seconds", 600}});
  std::vector<double> waits;
  for (int failures = 1; failures <= 11; ++failures) {
    subscription.poll();
    EXPECT_IS(subscription.get()["consecutive_failures"], failures % 11);
    waits.push_back(static_cast<double>(subscription.seconds_to_next_run()));
  }
  return waits;
}

CASE("subscriptions/polling/backoff-is-bounded", "SUB-POLL-3") {
  const auto waits = waits_while_failing(c);
  EXPECT_GT(waits[4], 2 * waits[0]);
  EXPECT_LT(waits[9], 1.3 * waits[8]);
  EXPECT_LT(waits[10], 1200);
}

CASE("subscriptions/polling/backoff-doubles-up-to-six-hours", "SUB-POLL-4") {
  const auto waits = waits_while_failing(c);
  for (int at = 0; at < 10; ++at) EXPECT_NEAR(waits[at] / std::min(600 << at, 21600), 1, 0.105) << at;
}

CASE("subscriptions/polling/a-failing-source-blocks-no-other", "SUB-POLL-5") {
  auto &hanging = c.mock<Podcast>(), &broken = c.mock<Podcast>(), &sound = c.mock<Podcast>();
  const mocks::Gate gate = hanging.hold("/feed.xml");
  broken.spoil("/feed.xml", "status=500");
  const Subscription waiting(c, source(hanging)), failing(c, source(broken)), working(c, source(sound));
  waiting.start_poll();
  c.until("the hanging feed is asked", [&] { return hanging.in_flight() == 1; });
  EXPECT_HAS(failing.poll()["error"], "500");
  EXPECT_IS(working.poll()["error"], nullptr);
  EXPECT_HAS(failing.get()["last_error"], "500");
  EXPECT_IS(working.get()["last_error"], nullptr);
  gate.open();
}

CASE("subscriptions/polling/one-indexer-is-asked-in-turn", "SUB-POLL-6") {
  c.configure({{"fetch.host_quiet_ms", 600}});
  auto& indexer = c.mock<mocks::Indexer>();
  indexer.spoil_searches(mocks::parse_fault("delay=300"));
  const Subscription timed(c, source(indexer), {{"enabled", true}}), first(c, source(indexer)),
      second(c, source(indexer));
  first.start_poll();
  second.start_poll();
  for (const Subscription* one : {&timed, &first, &second}) one->await_run(1);
  const auto asked = indexer.searches();
  ASSERT_EQ(asked.size(), 3);
  for (int at = 1; at < 3; ++at) EXPECT_GE((asked[at].at - asked[at - 1].at) / 1ms, 890);
}

CASE("subscriptions/polling/conditional", "SUB-POLL-7") {
  auto& podcast = c.mock<Podcast>();
  const std::string date = "Sun, 01 Jun 2025 12:00:00 GMT";
  podcast.spoil("/feed.xml", [=](mocks::Reply& reply) { reply.headers.emplace_back("Last-Modified", date); });
  podcast.publish({"A"});
  const Subscription subscription(c, source(podcast), reviewing());
  subscription.poll();
  EXPECT_IS(subscription.poll()["error"], nullptr);
  EXPECT_IS(podcast.requests("/feed.xml").at(1).status, 304);
  EXPECT_IS(podcast.requests("/feed.xml").at(1).header("If-Modified-Since"), date);
  podcast.publish({"B"});
  subscription.poll();
  EXPECT_IS(subscription.titles("pending"), Strings{"A", "B"});
}

CASE("subscriptions/polling/runs-are-recorded", "SUB-POLL-8") {
  auto& podcast = c.mock<Podcast>();
  podcast.publish_all({"A", "B", "Advert"});
  const Subscription subscription(c, source(podcast), reviewing(R"({"filters": {"title_excludes": ["advert"]}})"_json));
  const Json first = subscription.poll();
  EXPECT_HAS(first,
             {{"subscription_id", subscription.id}, {"found", 3}, {"accepted", 2}, {"skipped", 1}, {"error", nullptr}});
  EXPECT_LE(unix_time(first["started_at"]), unix_time(first["finished_at"]));
  podcast.publish({"C"});
  const Json second = subscription.poll();
  EXPECT_HAS(second, {{"found", 4}, {"accepted", 1}, {"skipped", 0}});
  EXPECT_IS(c.api().get(subscription.path("/runs"), {{"limit", "0"}}).json().pluck("id"), Strings{second["id"].str()});
}

CASE("subscriptions/polling/a-feed-s-rate-limit-is-no-failure", "SUB-POLL-9") {
  auto& podcast = c.mock<Podcast>();
  podcast.spoil("/feed.xml", "status=429,retry-after=7200");
  const Subscription subscription(c, source(podcast));
  EXPECT_IS(subscription.poll()["error"].type(), "string");
  EXPECT_HAS(subscription.get(), {{"consecutive_failures", 0}, {"primed", false}});
  EXPECT_NEAR(subscription.seconds_to_next_run(), 7200, 60);
}

CASE("subscriptions/backlog/is-recorded-as-seen", "SUB-BACKLOG-1") {
  auto& podcast = c.mock<Podcast>();
  podcast.list({{"Old"}, {.title = "Undated", .date = 0}, {.title = "Misdated", .date = mocks::unix_now() + 86400}});
  const Subscription subscription(c, source(podcast), {{"mode", "auto_queue"}});
  subscription.poll();
  podcast.publish({.title = "Late", .date = 1'000'000'000});
  subscription.poll();
  EXPECT_IS(subscription.verdicts(),
            {{"Old", "backlog"}, {"Undated", "backlog"}, {"Misdated", "backlog"}, {"Late", "queued"}});
}

CASE("subscriptions/backlog/also-when-switched-on-again", "SUB-BACKLOG-1") {
  auto& podcast = c.mock<Podcast>();
  const Subscription subscription(c, source(podcast), {{"enabled", true}});
  subscription.await_run(1);
  EXPECT_IS(c.api().post(subscription.path("/disable")).json()["enabled"], false);
  podcast.publish({"Meanwhile"});
  EXPECT_IS(c.api().post(subscription.path("/enable")).json()["enabled"], true);
  subscription.poll();
  EXPECT_IS(subscription.verdicts(), {{"Meanwhile", "backlog"}});
}

CASE("subscriptions/backlog/collected-for-review", "SUB-BACKLOG-2") {
  auto& podcast = c.mock<Podcast>();
  podcast.publish({"Old"});
  const Subscription subscription(c, source(podcast), reviewing({{"mode", "auto_queue"}}));
  subscription.poll();
  podcast.publish({"New"});
  subscription.poll();
  EXPECT_IS(subscription.verdicts(), {{"Old", "pending"}, {"New", "queued"}});
}

CASE("subscriptions/backlog/since-a-date", "SUB-BACKLOG-3") {
  auto& podcast = c.mock<Podcast>();
  podcast.list({{"Before", "", 999'999'999}, {"At", "", 1'000'000'000}, {"Undated", "", 0}});
  const Subscription subscription(c, source(podcast),
                                  R"({"backlog": {"mode": "since", "since": "2001-09-09T01:46:40Z"}})"_json);
  subscription.poll();
  EXPECT_IS(subscription.verdicts(), {{"Before", "backlog"}, {"At", "pending"}, {"Undated", "backlog"}});
}

CASE("subscriptions/backlog/a-failed-first-check-decides-nothing", "SUB-BACKLOG-4") {
  for (const char* fault : {"status=500", "reset", "status=429,retry-after=1"}) {
    auto& podcast = c.mock<Podcast>();
    podcast.publish({"Old"});
    podcast.spoil("/feed.xml", fault);
    const Subscription subscription(c, source(podcast));
    EXPECT_IS(subscription.poll()["error"].type(), "string") << fault;
    podcast.heal("*");
    subscription.poll();
    EXPECT_IS(subscription.verdicts(), {{"Old", "backlog"}}) << fault;
  }
}

CASE("subscriptions/identity/by-id-else-by-address", "SUB-ONCE-1") {
  auto& podcast = c.mock<Podcast>();
  podcast.list({{"With id"}, {.title = "Without", .guid = ""}, {.title = "Also without", .guid = ""}});
  const Subscription subscription(c, source(podcast), reviewing());
  subscription.poll();
  podcast.list({{.title = "Renamed", .date = mocks::unix_now(), .guid = "", .path = "/media/Without.mp3"},
                {.title = "Shared again", .guid = "With id"},
                {"Twice"},
                {"Twice"},
                {.title = "Namesake", .guid = "1"},
                {.title = "Namesake", .guid = "2", .path = "/media/other.mp3"}});
  subscription.poll();
  EXPECT_IS(subscription.titles("all"), Strings{"Also without", "Namesake", "Namesake", "Twice", "With id", "Without"});
}

CASE("subscriptions/identity/keys", "SUB-ONCE-2") {
  auto& podcast = c.mock<Podcast>();
  const std::string guid(600, 'g');
  podcast.list({{.title = "Id", .guid = " abc "},
                {.title = "Long", .guid = guid},
                {.title = "Address", .guid = "", .path = "/media/a/?b=1&UTM_source=x&a=2&fbclid=y#top"}});
  const Subscription subscription(c, source(podcast), reviewing());
  subscription.poll();
  EXPECT_IS(subscription.item("Id")["item_key"], "id:abc");
  EXPECT_IS(subscription.item("Long")["item_key"],
            "id:" + guid.substr(0, 444) + "#" + mocks::hex(mocks::sha256("id:" + guid)));
  EXPECT_IS(subscription.item("Address")["item_key"], "url:https" + podcast.url("/media/a?b=1&a=2").substr(4));
}

CASE("subscriptions/identity/a-waiting-item-follows-its-link", "SUB-ONCE-3") {
  auto& podcast = c.mock<Podcast>();
  podcast.publish_all({"Waiting", "Decided"});
  const Subscription subscription(c, source(podcast), reviewing());
  subscription.poll();
  subscription.decide("Decided", "dismissed");
  podcast.list(
      {{.title = "Waiting", .path = "/media/Moved.mp3"}, {.title = "Decided", .path = "/media/Elsewhere.mp3"}});
  subscription.poll();
  EXPECT_IS(subscription.item("Decided")["url"], podcast.url("/media/Decided.mp3"));
  subscription.decide("Waiting", "queued");
  expect_downloads(c, {"Moved"});
}

CASE("subscriptions/identity/killed-between-poll-and-download", "SUB-ONCE-4", "own-server") {
  auto& podcast = c.mock<Podcast>();
  podcast.publish({"A"});
  const Subscription subscription(c, source(podcast), taking());
  for (const char* path : {"/feed.xml", "/media/*"}) {
    podcast.hold(path);
    subscription.start_poll();
    c.until(std::string(path) + " is asked for", [&] { return podcast.count(path) == 1; });
    c.server().kill();
    podcast.heal("*");
    c.server().start();
  }
  podcast.publish({"B"});
  subscription.poll();
  subscription.decide_all({{"state", "queued"}});
  expect_downloads(c, {"A", "B"});
}

}  // namespace
}  // namespace conform::subscriptions
