#include <algorithm>

#include "conformance/cases/safety/support.hpp"

namespace conform {
namespace {

CASE("safety/text/a-title-stays-text-everywhere", "SAFE-TEXT-1", "native-api outbox metrics") {
  auto& hook = c.mock<mocks::HttpServer>();
  hook.serve("*", {.status = 204});
  const std::string title =
      R"(Vexmoor "},{"x":1} \ {0} %s%n $(id) '; DROP TABLE items;-- <b> &cat=evil&priority=2 ../é)";
  Seedbox box(c, "sabnzbd-5.0.0", {{"assignedCategory", "tv"}}, {{"notify.url", hook.url("/hook")}});
  box.server.publish(box.feed, title);  // as a torrent, for the folder
  box.offer({title});
  c.until("two notices", [&] { return hook.count() == 2; });
  EXPECT_IS(box.server.articles(box.feed).pluck("title"), Strings{title, title});
  EXPECT_IS(Qbit(c).titles(box.feed), Strings{title, title});
  EXPECT_IS(box.server.await_activity(title, box.rule_name)["outcome"], "applied");
  EXPECT_IS(Json::parse(hook.requests().at(0).body)["title"], title);
  const mocks::Download job = box.client.downloads().at(0);
  EXPECT_IS((Json{job.category, job.priority}), std::vector<Json>{"tv", 0});
  EXPECT_HAS(job.id, "&cat");
  const Strings files = mocks::files_below(c.watch_folder());
  ASSERT_EQ(files.size(), 1U);
  EXPECT_LACKS(files[0].substr(c.watch_folder().size() + 1), "/");
  EXPECT_LACKS(c.anonymous().get("/metrics").body, "Vexmoor");
  EXPECT_HAS(c.server().log(), title);
}

// The title tries to end its own parameter and to begin another, in a form, a multipart body and JSON.
void expect_title_to_set_no_parameter(Case& c, const std::string& program) {
  const std::string title =
      "Vexmoor&category=evil&paused=true\",\"paused\":true,\"x\":\"\\\r\n"
      "Content-Disposition: form-data; name=\"category\"\r\n\r\nevil\r\n{{evil}} password=evil";
  Seedbox box(c, program, {{"assignedCategory", "tv"}, {"addPaused", false}});
  box.offer({episode_title(1), title});
  c.until("the client has both", [&] { return box.client.downloads().size() == 2; });
  // Transmission is given its labels in a second request.
  c.until_is("the outbox empties", [&] { return outbox_of(c); }, Json::list());
  const auto parameters = [&](std::size_t index) {
    const mocks::Download job = box.client.downloads().at(index);
    return Json{job.paused, job.category, job.save_path, job.tags, job.priority};
  };
  EXPECT_IS(parameters(1), parameters(0));
}

CASE("safety/text/a-title-sets-no-parameter-of-qbittorrent", "SAFE-TEXT-2", "outbox") {
  expect_title_to_set_no_parameter(c, "qbittorrent-4.6.7");
}
CASE("safety/text/a-title-sets-no-parameter-of-transmission", "SAFE-TEXT-2", "outbox") {
  expect_title_to_set_no_parameter(c, "transmission-4.0.6");
}
CASE("safety/text/a-title-sets-no-parameter-of-nzbget", "SAFE-TEXT-2", "outbox") {
  expect_title_to_set_no_parameter(c, "nzbget-26.0");
}
CASE("safety/text/a-title-sets-no-parameter-of-sabnzbd", "SAFE-TEXT-2", "outbox") {
  expect_title_to_set_no_parameter(c, "sabnzbd-5.0.0");
}

CASE("safety/text/a-source-adds-no-header-to-a-request", "SAFE-TEXT-3") {
  auto& hook = c.mock<mocks::HttpServer>();
  hook.serve("*", {.status = 204});
  c.configure({{"notify.url", hook.url("/hook")}, {"notify.format", "ntfy"}});
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  qb.watch(feed);
  Release crooked = qb.tracker.release(episode_title(1));
  crooked.url += "?a= HTTP/1.1\r\nX-Forged: 1\r\nX-Rest: ";
  qb.tracker.publish(feed.route, crooked);
  const Release release = qb.publish(feed, "Vexmoor\r\nX-Forged: 1");
  qb.refresh(feed);
  qb.await_delivery(release);
  c.until("the webhook hears of it", [&] {
    return std::ranges::any_of(hook.requests(),
                               [](const auto& call) { return mocks::contains(call.body, "X-Forged"); });
  });
  for (const auto& requests : {hook.requests(), qb.tracker.requests()}) {
    for (const mocks::Request& request : requests) EXPECT_IS(request.header("X-Forged"), "") << request.target;
  }
}

}  // namespace
}  // namespace conform
