#include <filesystem>
#include <future>

#include "conformance/cases/subscriptions/subscriber.hpp"

namespace conform::subscriptions {
namespace {

// A polled subscription whose titles wait for review, except for one named Advert, which is skipped.
struct Inbox {
  Inbox(Case& c, const Strings& titles)
      : podcast(c.mock<Podcast>()),
        hits(c, source(podcast), reviewing(R"({"filters": {"title_excludes": ["Advert"]}})"_json)) {
    arrive(titles);
  }

  void arrive(const Strings& titles) const {
    podcast.publish_all(titles);
    hits.poll();
  }

  Podcast& podcast;
  Subscription hits;
};

CASE("subscriptions/review/queue-and-dismiss", "SUB-REVIEW-1") {
  const Inbox inbox(c, {"Wanted", "Unwanted"});
  EXPECT_STATUS(inbox.hits.decide("Unwanted", "dismissed"), 204);
  EXPECT_STATUS(inbox.hits.decide("Wanted", "queued"), 204);
  inbox.arrive({"Later"});
  EXPECT_IS(inbox.hits.verdicts(), {{"Wanted", "queued"}, {"Unwanted", "dismissed"}, {"Later", "pending"}});
  expect_downloads(c, {"Wanted"});
}

CASE("subscriptions/review/pages-and-totals", "SUB-REVIEW-2") {
  const Inbox inbox(c, numbered("Hit", 53));
  inbox.arrive({"Advert", "Newest"});
  inbox.hits.decide("Hit001", "dismissed");
  const Json first = inbox.hits.page("pending"), second = inbox.hits.page("pending", {{"offset", "50"}});
  EXPECT_HAS(first, R"({"total": 53, "counts": {"pending": 53, "queued": 0, "dismissed": 1, "skipped": 1}})"_json);
  EXPECT_IS(Json({first["items"].size(), second["items"].size()}), {50, 3});
  EXPECT_IS(first["items"].at(0)["title"], "Newest");
  for (const Json& item : second["items"].items()) EXPECT_LACKS(first["items"].pluck("id"), item["id"]);
}

CASE("subscriptions/review/all-means-all-that-was-shown", "SUB-REVIEW-3") {
  for (const std::string state : {"dismissed", "queued"}) {
    const Inbox inbox(c, numbered("Hit", 55)), other(c, {"Other"});
    const Json shown = inbox.hits.page("pending")["newest_discovered_at"];
    inbox.arrive({"Meanwhile"});
    inbox.hits.decide("Hit001", "dismissed");
    EXPECT_IS(inbox.hits.decide_all({{"state", state}, {"until", shown}}),
              {{"matched", 54}, {"updated", 54}, {"failed", 0}});
    EXPECT_IS(inbox.hits.titles("pending"), Strings{"Meanwhile"});
    EXPECT_HAS(inbox.hits.verdicts(), {{"Hit001", "dismissed"}, {"Hit002", state}});
    EXPECT_IS(other.hits.titles("pending"), Strings{"Other"});
  }
}

CASE("subscriptions/review/chosen-hits-and-a-steady-page", "SUB-REVIEW-4") {
  const Inbox inbox(c, {"A", "B"});
  const std::string shown = inbox.hits.page("pending")["newest_discovered_at"].str();
  inbox.arrive({"C"});
  EXPECT_IS(inbox.hits.page("pending", {{"until", shown}})["items"].pluck("title").sorted(), Strings{"A", "B"});
  inbox.hits.decide_all({{"state", "dismissed"}, {"item_ids", Strings{inbox.hits.item("B")["id"].str()}}});
  EXPECT_IS(inbox.hits.titles("pending"), Strings{"A", "C"});
}

CASE("subscriptions/review/nothing-is-decided-twice", "SUB-REVIEW-5", "adds") {
  const Strings titles = numbered("Hit", 8);
  const Inbox inbox(c, titles);
  inbox.hits.decide("Hit001", "queued");
  inbox.hits.decide("Hit001", "queued");
  inbox.hits.decide("Hit001", "dismissed");
  std::array<std::future<Json>, 4> callers;
  for (auto& caller : callers) {
    caller = std::async(std::launch::async, [&] { return inbox.hits.decide_all({{"state", "queued"}}); });
  }
  std::int64_t decided = 0;
  for (auto& caller : callers) decided += caller.get()["updated"].integer();
  EXPECT_IS(decided, 7);
  EXPECT_IS(inbox.hits.titles("queued"), titles);
  expect_downloads(c, titles);
}

CASE("subscriptions/review/summary", "SUB-REVIEW-6", "own-server") {
  auto &busy = c.mock<mocks::Indexer>(), &idle = c.mock<mocks::Indexer>();
  busy.fill("Show", 3, mocks::unix_now());
  const Subscription full(c, source(busy), reviewing()), empty(c, source(idle));
  const Inbox of_a_feed(c, {"A"});
  full.poll();
  const Json summary = c.api().get(subscriptions_api + "/review-summary").json();
  EXPECT_IS(summary["pending_total"], 3);
  EXPECT_IS(summary["subscriptions"].find("subscription_id", full.id)["pending"], 3);
  EXPECT_IS(summary["subscriptions"].find("subscription_id", empty.id).otherwise({{"pending", 0}})["pending"], 0);
}

CASE("subscriptions/review/a-refused-link-stays-open", "SUB-REVIEW-7") {
  auto& podcast = c.mock<Podcast>();
  podcast.serve(
      "/feed.xml",
      mocks::feed_reply(mocks::rss_document(mocks::item_xml(
          {.title = "Broken", .guid = "1", .link = "magnet:?xt=urn:btih:nothing", .date = mocks::unix_now()}))));
  const Subscription subscription(c, source(podcast), taking());
  subscription.poll();
  c.until_is("the hit", [&] { return subscription.verdicts(); }, {{"Broken", "pending"}});
}

CASE("subscriptions/review/clearing-keeps-open-hits", "SUB-HISTORY-1") {
  const Inbox inbox(c, {"Open", "Dismissed", "Queued", "Advert"});
  inbox.hits.decide("Dismissed", "dismissed");
  inbox.hits.decide("Queued", "queued");
  EXPECT_IS(c.api().del(inbox.hits.path("/history")).json(), {{"deleted_items", 3}, {"deleted_runs", 1}});
  EXPECT_IS(inbox.hits.verdicts(), {{"Open", "pending"}});
  EXPECT_IS(inbox.hits.runs(), Json::list());
}

CASE("subscriptions/review/old-hits-are-compacted", "SUB-HISTORY-2 SUB-HISTORY-3", "clock") {
  const Inbox inbox(c, {"Open", "Dismissed", "Queued", "Advert"});
  inbox.hits.decide("Dismissed", "dismissed");
  inbox.hits.decide("Queued", "queued");
  const Json old{{"item_ids", Strings{inbox.hits.item("Dismissed")["id"].str()}}};
  restart_later(c, 29 * 24h);
  inbox.hits.poll();
  EXPECT_IS(inbox.hits.page("all")["total"], 4);
  restart_later(c, 31 * 24h);
  c.until_is("the archive", [&] { return inbox.hits.titles("all"); }, Strings{"Open", "Queued"});
  EXPECT_IS(c.api().post(inbox.hits.path("/items/requeue"), old).json()["requeued"], Json::list());
  inbox.arrive({"New"});
  EXPECT_IS(inbox.hits.page("all")["counts"], {{"pending", 2}, {"queued", 1}, {"dismissed", 0}, {"skipped", 0}});
  c.api().del(inbox.hits.path("/history")).json();
  inbox.arrive({"Newer"});
  EXPECT_HAS(inbox.hits.verdicts(), {{"Dismissed", "pending"}, {"Advert", "title_excluded"}});
}

CASE("subscriptions/review/how-long-hits-stay-whole", "SUB-HISTORY-2", "clock") {
  c.configure({{"subscriptions.keep_skipped_days", 0}});
  const Inbox inbox(c, {"Advert"});
  restart_later(c, 400 * 24h);
  inbox.hits.poll();
  EXPECT_IS(inbox.hits.titles("all"), Strings{"Advert"});
  c.configure({{"subscriptions.keep_skipped_days", 2}});
  restart_later(c, 3 * 24h);
  c.until_is("the archive", [&] { return inbox.hits.titles("all"); }, Json::list());
}

CASE("subscriptions/review/deleting-forgets-the-keys", "SUB-HISTORY-3") {
  const Inbox inbox(c, {"A"});
  inbox.hits.decide("A", "dismissed");
  c.api().del(inbox.hits.path());
  const Subscription again(c, source(inbox.podcast), reviewing());
  again.poll();
  EXPECT_IS(again.verdicts(), {{"A", "pending"}});
}

CASE("subscriptions/requeue/takes-the-way-of-the-first-time", "SUB-REQUEUE-1") {
  Inbox inbox(c, {"Dismissed", "Advert"});
  inbox.hits.change({{"category_id", make_category(c, "talks")}}).json();
  inbox.hits.decide("Dismissed", "dismissed");
  EXPECT_IS(inbox.hits.requeue({"Dismissed", "Advert"})["requeued"].size(), 2);
  EXPECT_IS(inbox.hits.titles("queued"), Strings{"Advert", "Dismissed"});
  expect_downloads(c, {"Advert", "Dismissed"}, c.folder("talks"));
}

CASE("subscriptions/requeue/asks-before-it-doubles", "SUB-REQUEUE-2") {
  const Inbox inbox(c, {"A", "Advert"});
  inbox.hits.decide("A", "queued");
  expect_downloads(c, {"A"});
  const Json asked = inbox.hits.requeue({"A", "Advert"});
  EXPECT_HAS(asked["refused"].at(0),
             {{"item_id", inbox.hits.item("A")["id"]}, {"code", "subscription.item_duplicate"}});
  expect_downloads(c, {"A", "Advert"});
  EXPECT_IS(inbox.hits.requeue({"A"}, true)["refused"], Json::list());
  expect_downloads(c, {"A", "A", "Advert"});
  std::filesystem::remove_all(c.watch_folder());
  EXPECT_IS(inbox.hits.requeue({"A"})["refused"], Json::list());
  expect_downloads(c, {"A"});
}

CASE("subscriptions/requeue/says-why-not", "SUB-REQUEUE-3", "adds") {
  const Inbox inbox(c, {"Advert"}), other(c, {"Advert"});
  const Strings ids{inbox.hits.item("Advert")["id"].str(), other.hits.item("Advert")["id"].str()};
  const Json answer = c.api().post(inbox.hits.path("/items/requeue"), {{"item_ids", ids}}).json();
  EXPECT_IS(answer["requeued"], Strings{ids[0]});
  EXPECT_HAS(answer["refused"].at(0), {{"item_id", ids[1]}, {"code", "subscription.item_not_found"}});
  EXPECT_IS(other.hits.item("Advert")["state"], "skipped");
}

CASE("subscriptions/requeue/over-mcp-and-audited", "SUB-REQUEUE-4 SUB-REQUEUE-5", "adds") {
  const Inbox inbox(c, {"Advert"});
  const Json ids = Strings{inbox.hits.item("Advert")["id"].str()};
  EXPECT_IS(tool(c.api(), "requeue_subscription_items", {{"id", inbox.hits.id}, {"item_ids", ids}})["requeued"], ids);
  expect_downloads(c, {"Advert"});
  c.need("audit");
  EXPECT_HAS(c.api().get("/api/v1/audit").json()["records"].pluck("title"), "Advert");
}

}  // namespace
}  // namespace conform::subscriptions
