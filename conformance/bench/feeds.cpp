#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

#include "conformance/bench/workloads.hpp"
#include "conformance/cases/support/downloader.hpp"

namespace conform {
namespace {

// What the tracker has been asked, kept so cheaply that watching it costs nothing.
struct Traffic {
  std::atomic<int> feeds = 0;
  std::atomic<int> torrents = 0;
  std::atomic<BenchClock::time_point> last_request;
};

class FeedRun {
 public:
  FeedRun(Case& c, const mocks::Workload& load, Figures& figures) : c_(c), load_(load), figures_(figures) {
    // Pacing stays as a user has it: the feeds are on hosts of their own.
    if (c.has("setting:fetch.host_quiet_ms")) c.configure(Json::object().with("fetch.host_quiet_ms", nullptr));
    if (c.has("setting:rss.max_articles")) c.configure({{"rss.max_articles", load.articles}});
    api_ = unrecorded_api(c);
    allow_most_open_files();
    tracker_.observe([traffic = &traffic_](const mocks::Request& request, mocks::Reply&) {
      if (!request.path.starts_with("/load/")) return;
      traffic->last_request = request.at;
      ++(request.path.ends_with(".torrent") ? traffic->torrents : traffic->feeds);
    });
  }

  void rest_empty() {
    cpu_until_quiet(0);
    figures_.add("memory, empty (MiB)", resident_mib_of(pid()));
  }

  // A server fetches a feed as soon as it has it, so the feeds are empty until all is in place.
  void set_up(int feeds_per_rule) {
    tracker_.serve("/load/*", mocks::feed_reply(mocks::rss_document("")));
    post("addFolder", {{"path", "load"}});
    int number = 0;
    for (const std::string& url : load_.feed_urls(tracker_.port())) {
      post("addFeed", {{"url", url}, {"path", fmt::format("load\\{}", number++)}});
    }
    c_.until("the first fetch of every feed", [&] { return traffic_.feeds >= load_.feeds; });
    cpu_until_quiet(0);
    rules_ = load_.rule_documents(tracker_.port(), feeds_per_rule);
    const double before = cpu_ms_of(pid());
    for (const std::string& name : rules_.keys()) save(name, rules_[name]);
    figures_.add("setting the rules, CPU (ms)", cpu_until_quiet(before));
    load_.serve_from(tracker_);
  }

  void first_refresh() {
    const int wanted = std::min(load_.feeds, load_.rules);
    wait_out_pacing();
    const double before = cpu_ms_of(pid());
    const double own_before = cpu_ms_of(getpid());
    const auto start = BenchClock::now();
    refresh_all();
    c_.until("a .torrent request for each match", [&] { return traffic_.torrents >= wanted; });
    figures_.add("refresh until judged and fetched (ms)", ms_since(start, traffic_.last_request));
    figures_.add("  the mock's own CPU meanwhile (ms)", cpu_ms_of(getpid()) - own_before);
    figures_.add("refresh, CPU until quiet (ms)", cpu_until_quiet(before));
    figures_.add("memory, loaded (MiB)", resident_mib_of(pid()));
    c_.until_is("the number of deliveries", [&] { return c_.deliveries().size(); }, wanted);
  }

  void repeat_and_edit() {
    wait_out_pacing();
    double before = cpu_ms_of(pid());
    refresh_all();
    figures_.add("refresh with nothing new, CPU (ms)", cpu_until_quiet(before));
    const std::string name = rules_.keys().front();
    before = cpu_ms_of(pid());
    save(name, rules_[name].with("mustNotContain", "hdcam|telesync|workprint"));
    figures_.add("editing one rule, CPU (ms)", cpu_until_quiet(before));
    before = cpu_ms_of(pid());
    std::this_thread::sleep_for(2s);
    figures_.add("idle, CPU each second (ms)", (cpu_ms_of(pid()) - before) / 2);
    const int wanted = std::min(load_.feeds, load_.rules);
    if (traffic_.torrents != wanted) {
      throw std::runtime_error(fmt::format("{} .torrent requests for {} matches", traffic_.torrents.load(), wanted));
    }
  }

  void list_everything() {
    std::vector<double> listings;
    std::string body;
    auto listing = std::async(std::launch::async, [&] {
      while (listings.size() < 5) {
        const auto start = BenchClock::now();
        Response answer = api_.get("/api/v2/rss/items?withData=true");
        listings.push_back(ms_since(start));
        body = std::move(answer.body);
      }
    });
    std::vector<double> cheap_calls;
    do {
      const auto start = BenchClock::now();
      api_.get("/api/v2/app/version").required();
      cheap_calls.push_back(ms_since(start));
    } while (listing.wait_for(2ms) != std::future_status::ready);
    listing.get();
    int articles = 0;
    for (auto at = body.find("\"torrentURL\""); at != std::string::npos; at = body.find("\"torrentURL\"", at + 1)) {
      ++articles;
    }
    if (articles != load_.feeds * load_.articles) {
      throw std::runtime_error(fmt::format("{} articles are listed", articles));
    }
    std::sort(cheap_calls.begin(), cheap_calls.end());
    figures_.add("rss/items?withData=true (ms)", median_of(listings));
    figures_.add("  a cheap call meanwhile, p99 (ms)", cheap_calls[cheap_calls.size() * 99 / 100]);
  }

  void start_loaded() {
    c_.server().stop();
    const auto start = BenchClock::now();
    c_.server().start();
    figures_.add("start to first answer, loaded (ms)", ms_since(start));
  }

 private:
  int pid() const { return c_.server().pid(); }
  void post(const std::string& route, const Fields& form) const { api_.form("/api/v2/rss/" + route, form).required(); }
  void wait_out_pacing() const { std::this_thread::sleep_until(traffic_.last_request.load() + 3s); }

  void save(const std::string& name, const Json& rule) const {
    const Json whole = rule.with("savePath", c_.folder("saved")).with("addPaused", true);
    post("setRule", {{"ruleName", name}, {"ruleDef", whole.dump()}});
  }

  void refresh_all() {
    const int all = traffic_.feeds + load_.feeds;
    post("refreshItem", {{"itemPath", "load"}});
    c_.until("a fetch of every feed", [&] { return traffic_.feeds >= all; });
  }

  // The server's CPU time since `before`, once it has used under a tenth of a core for a second.
  double cpu_until_quiet(double before) const {
    double used = cpu_ms_of(pid());
    c_.until("the server comes to rest", [&] {
      std::this_thread::sleep_for(1s);
      const double earlier = std::exchange(used, cpu_ms_of(pid()));
      return used - earlier < 100;
    });
    return used - before;
  }

  Case& c_;
  const mocks::Workload& load_;
  Figures& figures_;
  Client api_;
  Json rules_;
  Traffic traffic_;
  mocks::HttpServer tracker_{mocks::Address{"loopback"}};
};

}  // namespace

void bench_feeds(Case& c, const mocks::Workload& load, int feeds_per_rule, int ledger_entries, Figures& figures) {
  FeedRun run(c, load, figures);
  run.rest_empty();
  const Release known = c.tracker().release("Vexmoor.Taken.Long.Ago");
  if (ledger_entries > 0) {
    const auto start = BenchClock::now();
    fill_ledger(c, ledger_entries, known.torrent.info_hash);
    figures.add("filling the ledger (ms)", ms_since(start));
  }
  run.set_up(feeds_per_rule);
  run.first_refresh();
  run.repeat_and_edit();
  run.list_everything();
  run.start_loaded();
  if (ledger_entries > 0) {
    Qbit server(c);
    const Feed feed = server.add_releases({known});
    server.watch(feed);
    server.expect_delivered(feed, {});
  }
}

}  // namespace conform
