// Replay and why against the live path: the real store, journal and rule pass, with no threads and no network.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <nlohmann/json.hpp>

#include "gateway/gateway.hpp"
#include "net/web_fetcher.hpp"
#include "polling/feeds.hpp"
#include "polling/merge.hpp"
#include "polling/replay.hpp"
#include "polling/rule_pass.hpp"
#include "polling/rules.hpp"
#include "polling/why.hpp"
#include "runtime/log.hpp"
#include "support/files.hpp"
#include "support/manual_clock.hpp"

namespace weir::polling {
namespace {

using Document = nlohmann::json;
using Titles = std::set<std::string>;
using store::GrabState;

const Strings feed_urls{"http://one.invalid/rss", "http://two.invalid/rss"};

struct Arrival {
  int feed;
  std::chrono::minutes after;
  std::vector<feed::Item> items;
};

class World {
 public:
  explicit World(int backlog_limit) {
    log::set_level(log::Level::error);
    settings_.rss.backlog_limit = backlog_limit;
    for (const std::string& url : feed_urls) feeds_.push_back(add_feed(pipeline_, {.url = url}).value().id);
  }

  void save(const std::string& name, const Document& rule) { save_rule(pipeline_, name, rule).value(); }
  void judge_again() { RC_ASSERT(pipeline_.poller.judge_again({}).has_value()); }

  // Time passes, what is due is delivered, and a feed lists some more.
  void poll(Arrival arrival) {
    clock_.advance(arrival.after);
    for (feed::Item& item : arrival.items) item.published = clock_.now();
    const auto polled = pipeline_.outbox.transact([&](delivery::Journal& journal) {
      for (store::Grab& grab : store::grabs_in(journal.sql, GrabState::queued)) {
        grab.client = "client";
        if (grab.next_attempt <= journal.now && grab.id % 3 != 0) journal.settle_delivered(grab, false);
      }
      store::Source source = store::find_source(journal.sql, feeds_.at(arrival.feed)).value();
      source.primed = true;
      offer_to_rules(context_, journal, source, merge_articles(journal, source, arrival.items, 200));
    });
    RC_ASSERT(polled.has_value());
  }

  Replay replay(const std::string& name, const Document& draft) {
    return db_->read([&](store::Sql& sql) { return replay_rule(pipeline_, sql, read_draft(sql, name, draft).value()); })
        .value();
  }

  // By title.
  std::map<std::string, Stage> stages() {
    const Why why = db_->read([&](store::Sql& sql) { return explain(pipeline_, sql, "S01", 1000); }).value();
    std::map<std::string, Stage> found;
    for (const Finding& finding : why.findings) found[finding.title] = finding.stage;
    return found;
  }

  std::map<store::Id, store::Grab> grabs() {
    std::map<store::Id, store::Grab> all;
    for (const auto state : {GrabState::queued, GrabState::review, GrabState::delivered}) {
      const auto some = db_->read([&](store::Sql& sql) { return store::grabs_in(sql, state); }).value();
      for (const store::Grab& grab : some) all[grab.id] = grab;
    }
    return all;
  }

  Titles taken_by(const std::string& rule) {
    Titles titles;
    for (const auto& [id, grab] : grabs()) {
      if (grab.rule == rule) titles.insert(grab.title);
    }
    return titles;
  }

  Time now() const { return clock_.now(); }

 private:
  test::TempDir dir_;
  test::ManualClock clock_;
  config::Settings settings_;
  config::GatewaySettings gateway_settings_;
  std::unique_ptr<store::Database> db_ = store::Database::open(dir_.path() / "db").value();
  store::Vault vault_ = store::Vault::open(dir_.path() / "key").value();
  std::unique_ptr<store::SharedState> state_ = store::sqlite_state(*db_, clock_);
  Metrics metrics_;
  net::WebFetcher fetcher_;
  Tasks tasks_;
  gateway::Gateway gateway_{gateway_settings_, {fetcher_, *state_, clock_, metrics_, tasks_}};
  delivery::Context context_{settings_, clock_, *db_, tasks_, metrics_, fetcher_, fetcher_, vault_, gateway_};
  Pipeline pipeline_{context_, delivery::Destinations::make(context_, dir_.path()).value()};
  std::vector<store::Id> feeds_;
};

int below(int end) { return *rc::gen::resize(100, rc::gen::inRange(0, end)); }
std::string one_of(const Strings& choices) { return choices.at(below(static_cast<int>(choices.size()))); }

Document any_rule() {
  Document rule{{"mustContain", one_of({"", "", "moor", "moor 1080p|quill"})},
                {"smartFilter", below(2) == 0},
                {"priority", below(3)},
                {"episodeFilter", one_of({"", "", "", "S01E02-"})},
                {"affectedFeeds", Strings{one_of(feed_urls)}},
                {"allFeeds", below(4) > 0},
                {"minSeeders", below(2)},
                {"qualities", nullptr},
                {"qualityWaitMinutes", nullptr},
                {"upgradeUntil", nullptr}};
  if (below(3) == 0) return rule;
  rule["qualities"] = one_of({"2160p,1080p,720p", "720p,1080p", "2160p,1080p,any"});
  rule["qualityWaitMinutes"] = 30 * below(4);
  rule["upgradeUntil"] = one_of({"", "1080p"});
  return rule;
}

// Few episodes, so that copies meet. Each title is its own, and now and then both feeds list one link.
std::vector<Arrival> any_arrivals() {
  std::vector<Arrival> arrivals;
  int serial = 0;
  std::array<int, 2> shared{};
  for (int polls = 1 + below(8); polls > 0; --polls) {
    Arrival& arrival = arrivals.emplace_back(Arrival{below(2), std::chrono::minutes(1 + below(40))});
    for (int items = 1 + below(4); items > 0; --items, ++serial) {
      feed::Item& item = arrival.items.emplace_back();
      item.title = one_of({"Moor", "Moor", "Quill"});
      item.title += one_of({".S01E01", ".S01E01", ".S01E02", ".S01E02", ".S01E01E02", ".S01E02.REPACK", ".S01"});
      item.guid = item.title += one_of({".480p", ".720p", ".1080p", ".2160p"}) + fmt::format("-G{}x", serial);
      item.download_url = fmt::format("http://one.invalid/{}", below(5) == 0 ? --shared.at(arrival.feed) : serial);
      item.seeders = below(5);
      RC_LOG() << fmt::format("poll {} of feed {} after {} min: {} {}\n", arrivals.size(), arrival.feed,
                              arrival.after.count(), item.title, item.download_url);
    }
  }
  return arrivals;
}

void live_through(World& world, const Document& rule, const Document& other, const std::vector<Arrival>& arrivals) {
  world.save("rule", rule);
  world.save("other", other);
  for (const Arrival& arrival : arrivals) world.poll(arrival);
}

RC_GTEST_PROP(Replay, GainsAndLosesWhatADaemonWithTheDraftWouldHave, ()) {
  const Document saved = any_rule(), draft = any_rule(), other = any_rule();
  const auto arrivals = any_arrivals();
  World real(0), with_draft(0);
  live_through(real, saved, other, arrivals);
  live_through(with_draft, draft, other, arrivals);

  const Replay replay = real.replay("rule", draft);
  Titles before, after;
  for (const Prospect& kept : replay.kept) before.insert(kept.title);
  after = before;
  for (const Difference& lost : replay.lost) before.insert(lost.taken.title);
  for (const Difference& gained : replay.gained) after.insert(gained.taken.title);
  RC_LOG() << saved << '\n' << draft << '\n' << other << '\n';
  RC_ASSERT(before == real.taken_by("rule"));
  RC_ASSERT(after == with_draft.taken_by("rule"));
  RC_CLASSIFY(!replay.gained.empty() && !replay.lost.empty(), "gains and loses");
}

RC_GTEST_PROP(Replay, ForeseesWhatSavingTakes, ()) {
  const Document saved = any_rule(), draft = any_rule(), other = any_rule();
  World world(below(4));
  live_through(world, saved, other, any_arrivals());
  const std::string name = one_of({"rule", "new"});
  const auto earlier = world.grabs();

  using Step = std::tuple<std::string, std::string, bool, std::int64_t>;
  std::set<Step> foreseen, happened;
  for (const Prospect& one : world.replay(name, draft).on_save) {
    foreseen.emplace(one.title, one.rule, one.is_held, unix_seconds(one.waits_until.value_or(Time())));
  }
  world.save(name, draft);
  world.judge_again();
  for (const auto& [id, grab] : world.grabs()) {
    if (!earlier.contains(id)) {
      happened.emplace(grab.title, grab.rule, grab.state == GrabState::review, unix_seconds(grab.next_attempt));
    }
  }
  RC_LOG() << saved << '\n' << draft << '\n' << other << '\n';
  RC_ASSERT(foreseen == happened);
  RC_CLASSIFY(!happened.empty(), "takes something");
}

RC_GTEST_PROP(Why, AgreesWithTheLivePath, ()) {
  const Document saved = any_rule(), edited = any_rule(), other = any_rule();
  World world(below(4));
  live_through(world, saved, other, any_arrivals());
  world.save("rule", edited);
  const auto earlier = world.grabs();
  const auto before = world.stages();
  world.judge_again();
  const auto grabs = world.grabs();
  auto after = world.stages();

  RC_LOG() << saved << '\n' << edited << '\n' << other << '\n';
  bool takes = false;
  for (const auto& [id, grab] : grabs) {
    const Stage said = before.at(grab.title);  // a copy that waited may have been replaced, and go to another rule
    if (!earlier.contains(id)) RC_ASSERT(said == Stage::wanted || said == Stage::waiting || said == Stage::duplicate);
    takes |= !earlier.contains(id);
    const Stage expected = grab.state == GrabState::delivered ? Stage::delivered
                           : grab.state == GrabState::review  ? Stage::review
                           : grab.next_attempt > world.now()  ? Stage::waiting
                                                              : Stage::queued;
    RC_ASSERT(after.extract(grab.title).mapped() == expected);
  }
  RC_ASSERT(takes == std::ranges::any_of(before, [](const auto& one) { return one.second == Stage::wanted; }));
  for (const auto& [title, stage] : after) {
    RC_LOG() << title << ' ' << static_cast<int>(stage) << '\n';
    RC_ASSERT(stage == Stage::rejected || stage == Stage::duplicate || stage == Stage::unwatched);
  }
}

}  // namespace
}  // namespace weir::polling
