#include "conformance/cases/safety/support.hpp"

namespace conform {
namespace {

mocks::HttpServer& webhook(Case& c, const Json& settings = {}) {
  auto& hook = c.mock<mocks::HttpServer>();
  hook.serve("/hook", {.status = 204});
  c.configure(settings.with("notify.url", hook.url("/hook")));
  return hook;
}

Json events_at(const mocks::HttpServer& hook) {
  std::vector<Json> events;
  for (const mocks::Request& call : hook.requests()) events.push_back(Json::parse(call.body));
  return events;
}

Json await_event(Case& c, const mocks::HttpServer& hook, const std::string& event) {
  c.until("the webhook hears " + event, [&] { return events_at(hook).find("event", event).exists(); });
  return events_at(hook).find("event", event);
}

mocks::Request notice_of_delivery(Case& c, const Json& settings, const std::string& title) {
  auto& hook = webhook(c, settings);
  Qbit qb(c);
  qb.watch(qb.add_feed({title}));
  c.until("the webhook is called", [&] { return hook.count() > 0; });
  return hook.requests().at(0);
}

CASE("safety/notice/a-delivery", "SAFE-NOTICE-1") {
  const std::string title = "Vexmoor \"Гавань\" \\ S01E01";
  const mocks::Request call = notice_of_delivery(c, {{"notify.bearer", "hook-bearer"}}, title);
  EXPECT_IS((Strings{call.method, call.header("Content-Type"), call.header("Authorization")}),
            Strings{"POST", "application/json", "Bearer hook-bearer"});
  EXPECT_HAS(Json::parse(call.body), {{"event", "delivered"}, {"title", title}});
  EXPECT_SHAPE(Json::parse(call.body), {{"at", "number"}, {"detail", "string"}, {"message", "string"}});
}

CASE("safety/notice/one-for-all-that-goes-to-review", "SAFE-NOTICE-1") {
  auto& hook = webhook(c, {{"rss.backlog_limit", 1}});
  Qbit qb(c);
  qb.watch(qb.add_feed(episode_titles(1, 9)));
  EXPECT_HAS(await_event(c, hook, "review")["title"], episode_title(2));
  await_event(c, hook, "delivered");
  EXPECT_IS(hook.count(), 2);
}

CASE("safety/notice/a-source-that-keeps-failing-once", "SAFE-NOTICE-1") {
  auto& hook = webhook(c);
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  for (const int failures : {2, 5}) {
    qb.tracker.spoil(feed.route, "status=500", failures);
    for (int polls = 0; polls < failures; ++polls) qb.refresh(feed);
    qb.settle(feed);
  }
  c.until_is(
      "the events", [&] { return events_at(hook).pluck("event"); },
      Strings{"delivered", "source_failing", "delivered"});
  EXPECT_HAS(events_at(hook).at(1)["detail"], "500");
}

CASE("safety/notice/a-stuck-outbox", "SAFE-NOTICE-1", "outbox clock") {
  auto& hook = webhook(c);
  Seedbox box(c, "nzbget-26.0");
  box.client.stop();
  box.offer({episode_title(1)});
  await_failure(c, episode_title(1));
  EXPECT_IS(hook.count(), 0);
  restart_later(c, 16min);
  EXPECT_IS(await_event(c, hook, "outbox_stuck")["title"], episode_title(1));
}

CASE("safety/notice/in-the-shape-of-ntfy", "SAFE-NOTICE-2") {
  const mocks::Request call = notice_of_delivery(c, {{"notify.format", "ntfy"}}, "Vexmoor Гавань");
  EXPECT_TRUE(call.body.starts_with("Vexmoor Гавань")) << call.body;
  EXPECT_IS(call.header("Title"), "Delivered");
}

CASE("safety/notice/in-the-shape-of-discord", "SAFE-NOTICE-2") {
  const Json body = Json::parse(
      notice_of_delivery(c, {{"notify.format", "discord"}}, "Vexmoor @everyone [a](b) " + std::string(3000, '*')).body);
  EXPECT_HAS(body["content"], "Vexmoor");
  EXPECT_LACKS(body["content"], "[a](b)");
  EXPECT_LE(body["content"].str().size(), 2000U);
  EXPECT_IS(body["allowed_mentions"]["parse"], Json::list());
}

CASE("safety/notice/a-failing-webhook-delays-no-delivery", "SAFE-NOTICE-3") {
  auto& hook = webhook(c);
  const mocks::Gate gate;
  hook.spoil(
      "/hook", [=](mocks::Reply& reply) { reply = {.status = 429, .headers = {{"Retry-After", "0"}}, .gate = gate}; },
      1);
  Qbit qb(c);
  const Feed feed = qb.add_feed(episode_titles(1, 2));
  qb.watch(feed);
  qb.expect_delivered(feed, episode_titles(1, 2));
  gate.open();
  c.until("three calls", [&] { return hook.count() >= 3; });
  const Json titles = events_at(hook).pluck("title");
  EXPECT_IS((Json{titles.at(0), titles.at(1), titles.at(2)}),
            Strings{episode_title(1), episode_title(1), episode_title(2)});
}

// The sum of the samples whose name and labels start with `series`.
Json metric(Case& c, const std::string& series) {
  double sum = 0;
  for (const std::string& line : mocks::split(c.anonymous().get("/metrics").required().body, '\n')) {
    if (line.starts_with(series)) sum += std::stod(line.substr(line.rfind(' ')));
  }
  return static_cast<std::int64_t>(sum);
}

CASE("safety/notice/metrics-follow-the-pipeline", "SAFE-NOTICE-4", "outbox metrics") {
  Seedbox box(c, "transmission-4.0.6");
  const auto await_metrics = [&](const Json& values) {
    for (const std::string& series : values.keys()) {
      c.until_is(series, [&] { return metric(c, series); }, values[series]);
    }
  };
  box.client.stop();
  box.offer({episode_title(1), episode_title(2), "Quillhaven.S01E01"});
  await_failure(c, episode_title(1));
  await_metrics({{R"(weir_verdicts_total{verdict="taken"})", 2},
                 {"weir_outbox_waiting", 2},
                 {"weir_client_up", 0},
                 {"weir_sources ", 1}});
  EXPECT_GE(metric(c, R"(weir_verdicts_total{verdict="rejected"})").integer(), 1);
  box.client.start();
  box.server.tracker.spoil(box.feed.route, "status=500");
  box.server.refresh(box.feed);
  await_metrics({{R"(weir_client_deliveries_total{client="client"})", 2},
                 {R"(weir_outbox_results_total{result="delivered"})", 2},
                 {"weir_outbox_waiting", 0},
                 {"weir_client_up", 1},
                 {R"(weir_polls_total{result="failed"})", 1},
                 {"weir_polls_total", box.server.tracker.count(box.feed.route)},
                 {"weir_sources_failing", 1}});
}

}  // namespace
}  // namespace conform
