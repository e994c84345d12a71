#include <gtest/gtest.h>
#include <malloc.h>
#include <sqlite3.h>
#include <unistd.h>

#include <latch>
#include <nlohmann/json.hpp>

#include "base/crypto.hpp"
#include "gateway/gateway.hpp"
#include "mocks/tracker.hpp"
#include "net/web_fetcher.hpp"
#include "polling/feeds.hpp"
#include "polling/rules.hpp"
#include "runtime/log.hpp"
#include "subscribing/subscriptions.hpp"
#include "support/files.hpp"
#include "support/manual_clock.hpp"

namespace weir {
namespace {

constexpr Seconds step = 8h;
constexpr int steps_a_day = 24h / step;
constexpr int new_each_step = 12;
constexpr int one_wanted_in = 4;
constexpr int pool_size = 16;  // of the fetcher; the database keeps fewer readers

// Feeds that move on with the clock, over real sockets. Unlike a mock, it remembers nothing, and so takes no memory.
class World {
 public:
  explicit World(const Clock& clock) : clock_(clock) {}
  std::string url(const std::string& path) const { return fmt::format("http://127.0.0.1:{}/{}", server_.port(), path); }

 private:
  void serve(const mocks::Socket& socket) {
    const std::string path(split(socket.read_some() + " /", ' ').at(1).substr(1));
    if (path == "together") together_.arrive_and_wait();
    const bool is_download = path.ends_with(".torrent");
    const bool fails =
        is_download ? ++downloads_ % 5 == 0 : path == "broken" && unix_seconds(clock_.now()) / step.count() % 10 < 4;
    const std::string body = is_download ? mocks::make_torrent(path).bytes : feed(path);
    socket.write(fmt::format("HTTP/1.1 {} -\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{}", fails ? 500 : 200,
                             body.size(), body));
  }

  std::string feed(const std::string& name) const {
    const auto newest = unix_seconds(clock_.now()) / step.count() * new_each_step;
    std::string items;
    for (auto number = newest; number > newest - 5 * new_each_step; --number) {
      const auto id = fmt::format("{}-{}", name, number),
                 episode =
                     fmt::format("S{}E{:02}", 1000 + number / one_wanted_in / 100 % 1000, number / one_wanted_in % 100);
      items += mocks::item_xml(
          {.title = fmt::format("{}.{}.{}", number % one_wanted_in == 0 ? "Wanted" : "Other", name, episode),
           .guid = id,
           .url = url(id + ".torrent"),
           .date = number * step.count() / new_each_step});
    }
    return mocks::rss_document(items);
  }

  const Clock& clock_;
  std::latch together_{pool_size};
  std::atomic<int> downloads_ = 0;
  mocks::TcpServer server_{{}, [this](const mocks::Socket& socket) { serve(socket); }};
};

struct Footprint {
  // These two leave out SQLite's page caches, which fill with the ledger up to a fixed limit.
  double heap;
  double resident;
  double open_files;
  double database;
  double skipped_hits;
  double ledger;
};

class Soak : public testing::Test {
 protected:
  void SetUp() override {
    log::set_level(log::Level::error);
    ASSERT_TRUE(pipeline.start());
    Strings urls;
    for (const char* name : {"one", "two", "broken"}) {
      sources.push_back(
          polling::add_feed(pipeline, {.url = urls.emplace_back(world.url(name)), .interval = step - 1min}).value().id);
    }
    ASSERT_TRUE(polling::save_rule(pipeline, "wanted",
                                   {{"mustContain", "wanted"}, {"smartFilter", true}, {"affectedFeeds", urls}}));
    const nlohmann::json document{{"name", "three"},
                                  {"kind", "feed"},
                                  {"url", world.url("three")},
                                  {"mode", "auto_queue"},
                                  {"interval_seconds", step.count() / 2},
                                  {"filters", {{"title_contains", {"wanted"}}}}};
    const auto made = subscribing::create_subscription(pipeline, {subscription::read_subscription(document).value()});
    sources.push_back(made.value().source.id);
    fill_pools();
    // A subscription keeps its newest 1,000 runs, and at this pace it would take a year to have that many.
    ASSERT_TRUE(db->write([&](store::Sql& sql) {
      for (int run = 0; run < 1000; ++run)
        store::add_run(sql, sources.back(), {random_uuid(), clock.instant(), clock.instant(), 60, 3, 9});
    }));
  }

  // Otherwise they would fill whenever enough things happen at once, which is a matter of chance.
  void fill_pools() {
    std::latch all_open(pool_size);
    std::vector<std::jthread> threads(pool_size);
    for (auto& thread : threads) {
      thread = std::jthread([&] {
        std::ignore = db->read([&](store::Sql& sql) {
          store::every_source(sql);
          all_open.arrive_and_wait();
        });
        EXPECT_TRUE(fetcher.fetch({.url = world.url("together")}));
      });
    }
  }

  void TearDown() override {
    pipeline.stop();
    tasks.finish();
  }

  // The scheduler sleeps in real time, so it is woken. What it then polls is its own decision.
  void live_one_step() {
    clock.advance(step);
    for (const store::Id id : sources) pipeline.scheduler.source_changed(id);
    const auto deadline = std::chrono::steady_clock::now() + 1min;
    for (const store::Id id : sources) {
      while (db->read([&](store::Sql& sql) { return store::find_source(sql, id)->last_poll; }).value() != clock.now()) {
        ASSERT_LT(std::chrono::steady_clock::now(), deadline) << "source " << id << " is not polled";
        std::this_thread::sleep_for(1ms);
      }
    }
    for (const store::Id id : sources) pipeline.outbox.await_attempts(id);
  }

  void live(int days) {
    for (int steps = 0; steps < days * steps_a_day && !HasFailure(); ++steps) {
      live_one_step();
      if (!exists(downloads)) continue;
      for (const auto& file : std::filesystem::directory_iterator(downloads)) {
        if (file.path().extension() == ".torrent") delivered += std::filesystem::remove(file) ? 1 : 0;
      }
    }
  }

  Footprint measure() {
    tasks.finish();
    ::malloc_trim(0);
    const auto heap = ::mallinfo2();
    const auto cached = static_cast<double>(sqlite3_memory_used());
    const std::filesystem::directory_iterator files("/proc/self/fd");
    const auto bytes = [&](const char* query) {
      return db->read([&](store::Sql& sql) { return sql.first<double>(query); }).value().value();
    };
    Footprint footprint{
        .heap = static_cast<double>(heap.uordblks + heap.hblkhd) - cached,
        .resident =
            std::stod(std::string(split(test::contents_of("/proc/self/statm"), ' ').at(1))) * getpagesize() - cached,
        .open_files = static_cast<double>(std::distance(begin(files), end(files)))};
    // The ledger is the record of what was taken: its keys, and the grab, episode and hit that each stands for. Skipped
    // hits share a table with those, so they are counted apart.
    footprint.skipped_hits = bytes("SELECT count(*) FROM hits WHERE grab_id IS NULL");
    footprint.ledger = bytes(
        "SELECT sum(pgsize) FROM dbstat JOIN sqlite_schema USING (name) WHERE tbl_name IN ('ledger', 'grabs', "
        "'episodes', 'seen', 'hits')");
    footprint.database = bytes("SELECT sum(pgsize) FROM dbstat") - footprint.ledger;
    return footprint;
  }

  int started = sqlite3_initialize();  // before the store can switch off the counting of its memory
  test::TempDir folder;
  Path downloads = folder.path() / "downloads";
  test::ManualClock clock;
  World world{clock};
  config::Settings settings{.host_quiet = 0ms};
  std::unique_ptr<store::Database> db = store::Database::open(folder.path() / "weir.db").value();
  store::Vault vault = store::Vault::open(folder.path() / "key").value();
  std::unique_ptr<store::SharedState> state = store::sqlite_state(*db, clock);
  Metrics metrics;
  net::WebFetcher fetcher;
  Tasks tasks;
  gateway::Gateway gateway{{}, {fetcher, *state, clock, metrics, tasks}};
  delivery::Context context{settings, clock, *db, tasks, metrics, fetcher, fetcher, vault, gateway, folder.path()};
  polling::Pipeline pipeline{context, delivery::Destinations::make(context, downloads).value()};
  std::vector<store::Id> sources;
  int delivered = 0;
};

TEST_F(Soak, NothingButTheLedgerGrowsAfterDay45) {
  live(45);
  const Footprint before = measure();
  live(45);
  const Footprint after = measure();
  const int wanted = 90 * steps_a_day * static_cast<int>(sources.size()) * new_each_step / one_wanted_in;
  EXPECT_NEAR(delivered, wanted, 60);

  // A thread's cache of freed blocks counts as in use, so the heap is exact only with that off, as CTest has it.
  const bool is_heap_exact = std::getenv("GLIBC_TUNABLES") != nullptr && ::mallinfo2().uordblks > 0;
  for (const auto& [name, part] : {std::pair{"heap", &Footprint::heap},
                                   {"resident", &Footprint::resident},
                                   {"open files", &Footprint::open_files},
                                   {"database", &Footprint::database},
                                   {"skipped", &Footprint::skipped_hits},
                                   {"ledger", &Footprint::ledger}}) {
    fmt::print("{:<10} day 45: {:>9.0f}  day 90: {:>9.0f}  {:+.1f}%\n", name, before.*part, after.*part,
               (after.*part / before.*part - 1) * 100);
    if (part == &Footprint::heap && !is_heap_exact) continue;
    // The kernel drops and maps a library's pages as it sees fit, so resident memory is shown and the heap is judged.
    if (part == &Footprint::ledger || part == &Footprint::resident) continue;
    EXPECT_LT(after.*part, before.*part * 1.05) << name;
  }
}

}  // namespace
}  // namespace weir
