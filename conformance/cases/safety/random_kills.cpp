#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <random>
#include <set>
#include <thread>

#include "conformance/cases/safety/support.hpp"
#include "conformance/harness/real_client.hpp"

namespace conform {
namespace {

// A tracker that spoils one download in five, and drops an article from its feed soon after it was first asked for.
class FlakyTracker {
 public:
  FlakyTracker(mocks::Tracker& tracker, unsigned seed) : tracker_(tracker), record_(std::make_shared<Record>()) {
    record_->random.seed(seed);
    const std::vector<mocks::Fault> faults{
        mocks::parse_fault("status=503"), mocks::parse_fault("reset"), mocks::parse_fault("cut=40"),
        [](mocks::Reply& reply) { reply = mocks::typed("text/html", "<html>Busy</html>"); }};
    tracker.observe([faults, record = record_](const mocks::Request& request, mocks::Reply& reply) {
      if (!request.path.starts_with("/download/")) return;
      const std::lock_guard lock(record->mutex);
      record->asked.insert(request.path);
      const std::size_t draw = record->random() % (5 * faults.size());
      if (draw < faults.size() && !record->is_healed) faults[draw](reply);
    });
  }

  void publish(const Feed& feed, const std::vector<Release>& releases) {
    listed_.insert(listed_.end(), releases.begin(), releases.end());
    const std::lock_guard lock(record_->mutex);
    while (listed_.size() > 30 && record_->asked.contains(listed_.front().path)) listed_.erase(listed_.begin());
    tracker_.list(feed.route, listed_);
  }
  std::size_t releases_asked_for() const {
    const std::lock_guard lock(record_->mutex);
    return record_->asked.size();
  }
  void heal() {
    const std::lock_guard lock(record_->mutex);
    record_->is_healed = true;
  }

 private:
  struct Record {
    std::mutex mutex;
    std::mt19937 random;
    std::set<std::string> asked;
    bool is_healed = false;
  };
  mocks::Tracker& tracker_;
  std::shared_ptr<Record> record_;
  std::vector<Release> listed_;
};

// Waits, for as long as the server makes progress, until at most that many grabs have had no attempt.
void await_untried_grabs(Case& c, std::ptrdiff_t most) {
  const auto untried = [&] { return std::ranges::count(outbox_of(c).pluck("attempts").items(), Json(0)); };
  for (auto left = untried(); left > most; left = untried()) {
    c.until("the outbox shrinks", [&] { return untried() < left; });
  }
}

// Each round publishes six releases and kills the server somewhere in its work on them: after a random number of them
// has been asked for, and a further pause of 0.1 to 100 ms, or to 500 ms for the slower NZBGet. So the moments suit a
// machine of any speed.
class Ordeal {
 public:
  explicit Ordeal(Case& c) : qb(c), feed(qb.add_feed()), flaky_(qb.tracker, c.seed()), random_(c.seed()) {
    qb.watch(feed, {{"smartFilter", true}, {"addPaused", true}});
    c.server().restart();
    qb.refresh(feed);
  }

  void run(bool usenet, const std::function<void()>& now_and_then) {
    constexpr int per_round = 6;
    Case& c = qb.c;
    for (int round = 0; round < rounds_; ++round) {
      std::vector<Release> releases;
      for (const std::string& title : episode_titles(round * per_round + 1, (round + 1) * per_round)) {
        releases.push_back(usenet ? nzb_release(qb.tracker, title) : qb.tracker.release(title));
        wanted_.push_back(title);
      }
      flaky_.publish(feed, releases);
      const std::size_t awaited = flaky_.releases_asked_for() + random_() % (per_round + 1);
      qb.post("rss/refreshItem", {{"itemPath", feed.path}}).required();
      for (int ticks = 0; ticks < 2000 && flaky_.releases_asked_for() < awaited; ++ticks) {
        std::this_thread::sleep_for(250us);
      }
      std::this_thread::sleep_for(100us *
                                  std::pow(usenet ? 5000.0 : 1000.0, static_cast<double>(random_() % 1000) / 1000));
      c.server().kill();
      c.server().start();
      if (round % 5 == 4) now_and_then();
    }
    flaky_.heal();
    qb.refresh(feed);
  }

  // Gives the server every chance to finish.
  void finish() {
    Case& c = qb.c;
    for (int markers = 0; markers < 3; ++markers) qb.settle(feed);
    if (!c.has("outbox")) return;
    await_untried_grabs(c, 0);
    c.until_is("the outbox empties", [&] { return outbox_of(c); }, Json::list());
  }

  void expect_each_once(const Strings& arrived) const {
    std::map<std::string, int> copies;
    for (const std::string& title : arrived) ++copies[title];
    Strings lost, doubled;
    for (const std::string& title : wanted_) {
      if (copies[title] != 1) (copies[title] == 0 ? lost : doubled).push_back(title);
    }
    qb.c.note(
        fmt::format("{} kills, {} wanted, {} lost, {} doubled", rounds_, wanted_.size(), lost.size(), doubled.size()));
    EXPECT_IS(lost, Json::list());
    EXPECT_IS(doubled, Json::list());
    EXPECT_IS(copies.size(), wanted_.size()) << "something arrived that was never published";
  }

  Qbit qb;
  Feed feed;

 private:
  FlakyTracker flaky_;
  std::mt19937 random_;
  int rounds_ = qb.c.has("long-runs") ? 220 : 15;
  Strings wanted_;
};

CASE("safety/crash/at-random-with-a-watcher", "SAFE-CRASH-4", "own-server") {
  Ordeal ordeal(c);
  Taker taker(ordeal.qb);
  {
    const std::jthread watcher([&, has_folder = c.has("watch-folder")](std::stop_token stop) {
      for (; has_folder && !stop.stop_requested(); std::this_thread::sleep_for(1ms)) taker.sweep();
    });
    ordeal.run(false, [] {});
  }
  ordeal.finish();
  taker.sweep();
  ordeal.expect_each_once(taker.titles());
}

// A user removes from the client whatever the server has finished with, so that a second add would show.
void survive_with_real_client(Case& c, const std::string& type) {
  c.need("setting:client.type");
  // With its own duplicate check, NZBGet would hide a second add.
  const RealClient client(type, c.scratch() + "/" + type, type == "nzbget" ? Strings{"-o", "DupeCheck=no"} : Strings{});
  c.configure(client_settings(type, client.url()));
  Ordeal ordeal(c);
  Strings arrived;
  const auto remove_finished = [&] {
    await_untried_grabs(c, 6);  // or the kills would only ever meet the front of a long queue
    std::map<std::string, std::string> titles;
    for (const Release& release : c.tracker().releases()) {
      titles[type == "nzbget" ? release.title : release.torrent.info_hash] = release.title;
    }
    const auto downloads = client.downloads();
    const Json unfinished = outbox_of(c).pluck("title");
    std::set<std::string> removed;
    for (const mocks::Download& download : downloads) {
      if (unfinished.includes(titles[download.id]) || titles[download.id].starts_with("Marker.")) continue;
      arrived.push_back(titles[download.id]);
      removed.insert(download.id);
      client.remove(download.id);
    }
    c.until("the client forgets what was removed", [&] {
      return std::ranges::none_of(client.downloads(), [&](const auto& left) { return removed.contains(left.id); });
    });
  };
  ordeal.run(type == "nzbget", remove_finished);
  ordeal.finish();
  remove_finished();
  ordeal.expect_each_once(arrived);
}

CASE("safety/crash/at-random-into-real-qbittorrent", "SAFE-CRASH-4", "outbox private-network") {
  survive_with_real_client(c, "qbittorrent");
}
CASE("safety/crash/at-random-into-real-nzbget", "SAFE-CRASH-4", "outbox private-network") {
  survive_with_real_client(c, "nzbget");
}

}  // namespace
}  // namespace conform
