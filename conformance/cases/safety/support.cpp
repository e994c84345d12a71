#include "conformance/cases/safety/support.hpp"

#include <fmt/core.h>

#include <map>

namespace conform {

std::string episode_title(int number) {
  return fmt::format("Vexmoor.S{:02}E{:02}.1080p", 1 + number / 100, number % 100);
}

Strings episode_titles(int first, int last) {
  Strings titles;
  for (int number = first; number <= last; ++number) titles.push_back(episode_title(number));
  return titles;
}

Release nzb_release(mocks::Tracker& tracker, const std::string& title) {
  Release release = tracker.release(title);
  tracker.serve(release.path, mocks::typed("application/x-nzb", mocks::make_nzb(title)));
  release.extra = fmt::format(R"(<enclosure url="{}" length="1000" type="application/x-nzb"/>)", release.url);
  release.url.clear();
  return release;
}

Taker::Taker(Downloader& downloader) : downloader_(downloader) {
  Case& c = downloader.c;
  if (c.has("watch-folder")) folders_ = {c.watch_folder(), c.folder("saved")};
}

void Taker::sweep() {
  for (const std::string& folder : folders_) {
    for (const std::string suffix : {".torrent", ".magnet"}) {
      for (const std::string& file : mocks::files_below(folder, suffix)) {
        hashes_.push_back(mocks::info_hash_of(mocks::read_file(file)));
        std::remove(file.c_str());
      }
    }
  }
  if (!folders_.empty()) return;
  Case& c = downloader_.c;
  for (const Release& release : downloader_.tracker.releases()) {
    const std::string& hash = release.torrent.info_hash;
    const auto is_gone = [&] { return c.api().get("/api/v2/torrents/info", {{"hashes", hash}}).json().size() == 0; };
    if (is_gone()) continue;
    hashes_.push_back(hash);
    const Response removal = c.api().form("/api/v2/torrents/delete", {{"hashes", hash}, {"deleteFiles", "false"}});
    if (!removal.ok()) throw Unsupported("a watch folder or torrents/delete");
    c.until(release.title + " is removed", is_gone);
  }
}

Strings Taker::titles() const {
  std::map<std::string, std::string> by_hash;
  for (const Release& release : downloader_.tracker.releases()) by_hash[release.torrent.info_hash] = release.title;
  Strings titles;
  for (const std::string& hash : hashes_) {
    const std::string title = by_hash.contains(hash) ? by_hash.at(hash) : "(something that the tracker never offered)";
    if (!title.starts_with("Marker.")) titles.push_back(title);
  }
  return Json(titles).sorted().strings();
}

void Taker::expect(const Feed& feed, const Strings& wanted) {
  // A marker may overtake a release, so a further one follows even when all seems well.
  for (int markers = 0; markers < 2 || (markers < 5 && titles().size() < wanted.size()); ++markers) {
    downloader_.settle(feed);
    sweep();
  }
  EXPECT_IS(titles(), Json(wanted).sorted());
}

Json client_settings(const std::string& type, const std::string& url, const std::string& slot) {
  const Json settings{{slot + ".type", type}, {slot + ".url", url}};
  if (type == "sabnzbd") return settings.with(slot + ".api_key", mocks::DownloadClient::api_key);
  return settings.with(slot + ".username", mocks::DownloadClient::username)
      .with(slot + ".password", mocks::DownloadClient::password);
}

Seedbox::Seedbox(Case& c, const std::string& program, const Json& rule, const Json& settings)
    : client(c.mock<mocks::DownloadClient>(program)), server(c) {
  c.configure(client_settings(client.type(), client.url()).merged(settings));
  feed = server.add_feed();
  rule_name = server.watch(feed, rule);
}

std::vector<Release> Seedbox::offer(const Strings& titles) {
  const bool is_usenet = mocks::contains(client.type(), "nzb");
  std::vector<Release> releases;
  for (const std::string& title : titles) {
    mocks::Tracker& tracker = server.tracker;
    releases.push_back(tracker.publish(feed.route, is_usenet ? nzb_release(tracker, title) : tracker.release(title)));
  }
  // This route does not wait for the deliveries, which a case may be holding back.
  const int before = server.tracker.count(feed.route);
  server.c.until("the feed is fetched", [&] {  // a refresh during a timed fetch is dropped
    const bool is_idle = server.state(feed)["loading"] == false;
    if (server.tracker.count(feed.route) > before) return true;
    if (is_idle) server.c.api().form("/api/v2/rss/refreshItem", {{"itemPath", feed.path}}).required();
    return false;
  });
  server.await_fetch(feed, before + 1);
  return releases;
}

Strings Seedbox::offered() const {
  Strings titles = client.offered();
  for (const Release& release : server.tracker.releases()) {
    for (std::string& id : titles) {
      if (id == release.torrent.info_hash || id.starts_with(release.title)) id = release.title;
    }
  }
  return titles;
}

void Seedbox::expect_offered(const Strings& titles) {
  server.c.until_is("the outbox empties", [&] { return outbox_of(server.c); }, Json::list());
  EXPECT_IS(offered(), titles);
}

Json outbox_of(Case& c) {
  c.need("outbox");
  return c.api().get("/api/v1/outbox").json()["items"];
}

Json review_of(Case& c) {
  c.need("review");
  return c.api().get("/api/v1/review").json()["items"];
}

Json await_failure(Case& c, const std::string& title) {
  Json grab;
  c.until(title + " waits in the outbox after a failed attempt", [&] {
    grab = outbox_of(c).find("title", title);
    return grab.exists() && grab["attempts"] != 0;
  });
  return grab;
}

std::string grab_api(const std::string& list, const Json& grab, const std::string& action) {
  return "/api/v1/" + list + "/" + grab["id"].text() + action;
}

void restart_later(Case& c, std::chrono::seconds ahead) {
  c.server().stop();
  c.server().set_clock(ahead);
  c.server().start();
}

}  // namespace conform
