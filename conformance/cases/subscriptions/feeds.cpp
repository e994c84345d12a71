#include "conformance/cases/subscriptions/subscriber.hpp"

namespace conform::subscriptions {
namespace {

// Each row is [filters, the verdicts on the podcast's episodes].
void expect_filtered(Case& c, const Podcast& podcast, const Json& rows) {
  for (const Json& row : rows.items()) {
    const Subscription subscription(c, source(podcast), reviewing({{"filters", row.at(0)}}));
    subscription.poll();
    EXPECT_HAS(subscription.verdicts(), row.at(1)) << row.at(0);
  }
}

std::string lasting(const std::string& time) { return "<itunes:duration>" + time + "</itunes:duration>"; }

CASE("subscriptions/filters/titles", "SUB-FILTER-1 SUB-FILTER-2") {
  auto& podcast = c.mock<Podcast>();
  podcast.publish_all({"S01 Talk", "S12 Talk", "On S01", "C++ (live)", "AxB"});
  expect_filtered(c, podcast, R"j([
    [{"title_contains": ["Talk", "nothing"]}, {"S01 Talk": "pending", "On S01": "title_not_included"}],
    [{"title_contains": ["Talk"], "title_excludes": ["S12"]}, {"S01 Talk": "pending", "S12 Talk": "title_excluded"}],
    [{"title_contains": ["/^S0\\d/"]}, {"S01 Talk": "pending", "S12 Talk": "title_not_included", "On S01": "title_not_included"}],
    [{"title_excludes": ["/S\\d+$/"]}, {"S01 Talk": "pending", "On S01": "title_excluded"}],
    [{"title_contains": ["C++ (", "A.B", "^S0"]}, {"C++ (live)": "pending", "AxB": "title_not_included", "S01 Talk": "title_not_included"}]])j"_json);
}

CASE("subscriptions/filters/metadata", "SUB-FILTER-1 SUB-FILTER-3") {
  auto& podcast = c.mock<Podcast>();
  podcast.list({{"Short", lasting("59")},
                {"Low", lasting("01:00")},
                {"High", lasting("1:00:00")},
                {"Long", lasting("3601")},
                {"Old", "", 999'999'999},
                {"Edge", "", 1'000'000'000},
                {"German", "<dc:language>de</dc:language>"},
                {"English", "<dc:language>en</dc:language>"},
                {"Bare", "", 0}});
  expect_filtered(c, podcast, R"([
    [{"min_duration_seconds": 60, "max_duration_seconds": 3600},
     {"Short": "too_short", "Low": "pending", "High": "pending", "Long": "too_long", "Bare": "pending"}],
    [{"published_after": "2001-09-09T01:46:40Z"}, {"Old": "too_old", "Edge": "pending", "Bare": "pending"}],
    [{"languages": ["de"]}, {"German": "pending", "English": "language_not_wanted", "Bare": "pending"}],
    [{"min_height": 1080}, {"Bare": "pending"}]])"_json);
}

CASE("subscriptions/filters/order-and-case", "SUB-FILTER-4") {
  auto& podcast = c.mock<Podcast>();
  podcast.list({{"Ärger", lasting("5") + "<dc:language>DE-at</dc:language>", 1'000'000'000}});
  expect_filtered(c, podcast, R"([
    [{"title_contains": ["x"], "title_excludes": ["ä"]}, {"Ärger": "title_not_included"}],
    [{"title_excludes": ["äRG"], "min_duration_seconds": 9}, {"Ärger": "title_excluded"}],
    [{"min_duration_seconds": 9, "published_after": "2020-01-01T00:00:00Z"}, {"Ärger": "too_short"}],
    [{"published_after": "2020-01-01T00:00:00Z", "languages": ["en"]}, {"Ärger": "too_old"}],
    [{"title_contains": ["/^äRGER$/"], "languages": ["de_DE"]}, {"Ärger": "pending"}]])"_json);
}

CASE("subscriptions/feeds/a-podcast-s-enclosure-is-downloaded", "SUB-FEED-1 SUB-FEED-2") {
  auto& podcast = c.mock<Podcast>();
  podcast.publish({"Pilot", lasting("1:02:03") + "<itunes:season>2</itunes:season><itunes:episode>7</itunes:episode>",
                   1'000'000'000});
  const Subscription subscription(c, source(podcast), taking());
  subscription.poll();
  EXPECT_HAS(subscription.item("Pilot"),
             {{"url", podcast.url("/media/Pilot.mp3")}, {"duration_seconds", 3723}, {"season", 2}, {"episode", 7}});
  EXPECT_IS(unix_time(subscription.item("Pilot")["published_at"]), 1'000'000'000);
  expect_downloads(c, {"Pilot"});
  EXPECT_IS(podcast.count("/notes"), 0);
}

CASE("subscriptions/feeds/atom", "SUB-FEED-1") {
  auto& podcast = c.mock<Podcast>();
  podcast.serve("/feed.xml", mocks::typed("application/atom+xml", R"(<feed xmlns="http://www.w3.org/2005/Atom">
    <entry><id>tag:1</id><title>Talk</title><updated>2025-06-01T14:00:00+02:00</updated><link href="/notes"/>
    <link rel="enclosure" type="audio/mpeg" href="media/Talk.mp3"/></entry></feed>)"));
  Subscription(c, source(podcast), taking()).poll();
  expect_downloads(c, {"Talk"});
}

CASE("subscriptions/feeds/entities-and-truncation-fail-the-poll", "SUB-FEED-3 SUB-FEED-4") {
  auto& podcast = c.mock<Podcast>();
  podcast.publish_all({"A", "B"});
  const std::string whole = podcast.document();
  const Subscription subscription(c, source(podcast), reviewing());
  for (const std::string& bad : {"<!DOCTYPE rss [<!ENTITY e \"x\">]>" + whole, whole.substr(0, whole.rfind("<item>")),
                                 whole.substr(0, whole.rfind("</rss>"))}) {
    podcast.serve("/feed.xml", mocks::feed_reply(bad));
    EXPECT_IS(subscription.poll()["error"].type(), "string") << bad;
    EXPECT_IS(subscription.titles("all"), Json::list());
  }
  podcast.serve("/feed.xml", mocks::feed_reply("<!DOCTYPE rss>" + whole));
  subscription.poll();
  EXPECT_IS(subscription.titles("pending"), Strings{"A", "B"});
}

}  // namespace
}  // namespace conform::subscriptions
