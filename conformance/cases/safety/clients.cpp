#include "conformance/cases/safety/support.hpp"

namespace conform {
namespace {

CASE("safety/client/a-rule-s-options-reach-a-torrent-client", "SAFE-CLIENT-1", "outbox") {
  const Json params{{"category", "tv"}, {"save_path", "/media/a b"}, {"tags", Strings{"red", "é"}}, {"stopped", true}};
  Seedbox box(c, "qbittorrent-5.2.3", {{"torrentParams", params}, {"addPriority", "high"}});
  box.offer({episode_title(1)});
  box.expect_offered({episode_title(1)});
  const mocks::Download got = box.client.downloads().at(0);
  EXPECT_IS(
      (Json{{"category", got.category}, {"save_path", got.save_path}, {"tags", got.tags}, {"stopped", got.paused}}),
      params);
  EXPECT_IS(got.priority, 1);
}

CASE("safety/client/a-rule-s-options-reach-a-usenet-client", "SAFE-CLIENT-1", "outbox") {
  Seedbox box(c, "nzbget-26.0",
              {{"assignedCategory", "tv"}, {"addPriority", "low"}, {"archivePassword", "p&ss \"word\""}});
  box.offer({episode_title(1)});
  box.expect_offered({episode_title(1)});
  const mocks::Download got = box.client.downloads().at(0);
  EXPECT_IS((Json{got.category, got.priority, got.password}), Json{"tv", -1, "p&ss \"word\""});
}

CASE("safety/client/each-payload-goes-to-the-first-client-that-takes-it", "SAFE-CLIENT-2", "outbox watch-folder") {
  auto& hoarder = c.mock<mocks::DownloadClient>("transmission-4.0.6");
  Seedbox box(c, "sabnzbd-5.0.0", {},
              client_settings(hoarder.type(), hoarder.url(), "client2")
                  .merged({{"race.clients", Strings{"client"}}, {"hoard.clients", Strings{"client", "client2"}}}));
  box.server.watch(box.feed,
                   {{"mustContain", "quillhaven"}, {"assignedCategory", box.server.add_category("keep", "hoard")}},
                   "hoard");
  const Release hoarded = box.server.publish(box.feed, "Quillhaven.S01E01");
  box.server.publish(box.feed, "Vexmoor.Swarm");
  box.offer({"Vexmoor.Usenet"});
  box.expect_offered({"Vexmoor.Usenet"});
  EXPECT_IS(hoarder.offered(), Strings{hoarded.torrent.info_hash});
  EXPECT_IS(hoarder.downloads().at(0).save_path, c.folder("keep"));
  EXPECT_IS(mocks::files_below(c.folder("saved")), Strings{c.folder("saved") + "/Vexmoor.Swarm.torrent"});
}

CASE("safety/client/after-an-hour-down-it-gets-everything-in-order", "SAFE-CLIENT-3 SAFE-LOSS-3", "outbox clock") {
  Seedbox box(c, "transmission-4.0.6");
  box.client.stop();
  box.offer(episode_titles(1, 20));
  await_failure(c, episode_title(1));
  box.offer(episode_titles(21, 30));
  c.until("every payload is fetched", [&] { return !outbox_of(c).pluck("info_hash").includes(""); });
  box.server.tracker.list(box.feed.route, {});
  restart_later(c, 1h);
  box.offer(episode_titles(31, 40));
  box.client.start();
  box.expect_offered(episode_titles(1, 40));
  EXPECT_IS(box.server.tracker.count("/download/*"), 40);
}

CASE("safety/client/a-refused-login-only-delays", "SAFE-CLIENT-3", "outbox") {
  Seedbox box(c, "qbittorrent-4.6.7", {}, {{"client.password", "a wrong password"}});
  box.offer(episode_titles(1, 2));
  EXPECT_HAS(await_failure(c, episode_title(1))["reason"], "password");
  c.configure({{"client.password", mocks::DownloadClient::password}});
  c.server().restart();
  box.expect_offered(episode_titles(1, 2));
}

CASE("safety/client/a-session-is-renewed", "SAFE-CLIENT-4", "outbox") {
  Seedbox box(c, "qbittorrent-5.0.4");
  for (int number = 1; number <= 2; ++number) {
    box.client.forget_sessions();
    box.offer({episode_title(number)});
    box.expect_offered(episode_titles(1, number));
  }
}

CASE("safety/client/what-it-rejects-is-final-and-blocks-nothing", "SAFE-LOSS-2 SAFE-OUTBOX-3", "outbox") {
  Seedbox box(c, "nzbget-26.0");
  box.client.reject(episode_title(1));
  box.offer(episode_titles(1, 2));
  box.expect_offered({episode_title(2)});
  EXPECT_HAS(box.server.await_taken(box.feed, episode_title(1))["taken"]["outcome"], "refused");
}

CASE("safety/client/the-connection-test-tells-the-truth", "SAFE-CLIENT-5", "outbox") {
  auto& other = c.mock<mocks::DownloadClient>("sabnzbd-5.0.0");
  const Seedbox box(c, "nzbget-26.0", {},
                    client_settings(other.type(), other.url(), "client2").with("client2.api_key", "a-wrong-key"));
  EXPECT_HAS(c.api().get("/api/v1/clients").json().find("name", "client"), {{"type", "nzbget"}});
  EXPECT_HAS(c.api().post("/api/v1/clients/client/test").json(), {{"version", "26.0"}});
  EXPECT_STATUS(c.api().post("/api/v1/clients/client2/test"), 502);
  EXPECT_STATUS(c.api().post("/api/v1/clients/nobody/test"), 404);
  box.client.stop();
  EXPECT_STATUS(c.api().post("/api/v1/clients/client/test"), 502);
}

void expect_once_despite_a_lost_answer(Case& c, const std::string& program) {
  Seedbox box(c, program);
  int number = 0;
  for (const bool carried_out : {true, false}) {
    box.client.spoil_add(mocks::parse_fault(carried_out ? "reset" : "status=504"), carried_out);
    box.offer({episode_title(++number)});
    box.expect_offered(episode_titles(1, number));
  }
}

CASE("safety/client/a-lost-answer-from-qbittorrent", "SAFE-CLIENT-6", "outbox") {
  expect_once_despite_a_lost_answer(c, "qbittorrent-5.2.3");
}
CASE("safety/client/a-lost-answer-from-transmission", "SAFE-CLIENT-6", "outbox") {
  expect_once_despite_a_lost_answer(c, "transmission-4.0.6");
}
CASE("safety/client/a-lost-answer-from-nzbget", "SAFE-CLIENT-6", "outbox") {
  expect_once_despite_a_lost_answer(c, "nzbget-26.0");
}
CASE("safety/client/a-lost-answer-from-sabnzbd", "SAFE-CLIENT-6", "outbox") {
  expect_once_despite_a_lost_answer(c, "sabnzbd-5.0.0");
}

}  // namespace
}  // namespace conform
