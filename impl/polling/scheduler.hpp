#pragma once

#include <array>
#include <set>

#include "polling/poller.hpp"
#include "polling/subscription_poller.hpp"

namespace weir::polling {

// Decides when each source is polled. Thread-safe.
class Scheduler {
 public:
  Scheduler(const delivery::Context& context, delivery::Egress& egress, Poller& poller,
            SubscriptionPoller& subscriptions)
      : context_(context), egress_(egress), poller_(poller), subscriptions_(subscriptions) {}

  Result<> start();
  // Starts nothing more. Polls that are running end with the context's tasks.
  void stop();

  // The source was added, edited or removed.
  void source_changed(store::Id id);
  // Some sources need judging again.
  void rules_changed();

  // Polls these ahead of the timed ones, unless they are being polled already: then a subscription is polled
  // once more afterwards. Returns how many polls that adds.
  std::size_t refresh(const std::vector<store::Source>& sources);
  // The same, and returns when that is done. It does not wait out a poll that was running, or a long rate limit.
  // Returns whether the poll is over.
  bool refresh_and_wait(const store::Source& source);
  // Those being polled, or about to be by a manual refresh.
  std::set<store::Id> loading();
  // Whether all that was due by then has been polled and judged, or waits out a rate limit.
  bool has_caught_up(Instant until);

 private:
  // In the order in which they are served.
  enum Line { manual, subscriptions, feeds };

  struct Entry {
    std::string host;
    bool is_subscription = false;
    Instant due;
    Instant not_before;      // after the database failed
    bool is_wanted = false;  // by a manual refresh
    std::optional<Instant> running_since;
    std::uint64_t polls_ended = 0;
    Line line = manual;  // these two say where it waits, or waited for the running poll
    Instant turn;
  };

  Millis turn();
  Result<> reload_changed();
  void line_up(store::Id id, Entry& entry);
  Instant start_polls();
  void start_poll(store::Id id, Entry& entry, Instant now);
  void run_poll(store::Id id, const Entry& started);
  void run_judging();

  const delivery::Context& context_;
  delivery::Egress& egress_;
  Poller& poller_;
  SubscriptionPoller& subscriptions_;

  std::mutex mutex_;
  std::condition_variable poll_ended_;
  std::map<store::Id, Entry> entries_;
  std::set<store::Id> changed_;  // their entries are out of date
  std::set<store::Id> running_;
  std::array<std::set<std::pair<Instant, store::Id>>, 3> lines_;  // all the others, so that a turn need not visit each
  bool wants_judging_ = true;
  bool is_judging_ = false;
  Time next_compaction_;
  std::stop_source stop_;
  Ticker ticker_;
};

}  // namespace weir::polling
