#include "polling/scheduler.hpp"

#include <algorithm>

#include "base/secret.hpp"
#include "runtime/log.hpp"
#include "store/ledger.hpp"

namespace weir::polling {
namespace {

constexpr int most_timed_polls = 4;
// A refresh of every feed starts them in waves, which bounds memory. A poll that is older than this is waiting for the
// network and no longer counts, so feeds that hang delay no others.
constexpr int most_young_polls = 12;
constexpr Millis youth = 250ms;
constexpr Seconds pause_for_database = 2s;

template <class Work>
bool succeeds(Work work) {
  try {
    return work().has_value();
  } catch (const std::exception& fault) {
    log::error("internal error in a poll: {}", fault.what());
    return false;
  }
}

}  // namespace

Result<> Scheduler::start() {
  for (const auto& source : TRY(context_.db.read(store::every_source))) {
    register_url_secrets(source.url);
    changed_.insert(source.id);
  }
  ticker_.start([this] { return turn(); });
  return {};
}

void Scheduler::stop() {
  {
    const std::lock_guard lock(mutex_);
    stop_.request_stop();
  }
  poll_ended_.notify_all();
  ticker_.stop();
}

void Scheduler::source_changed(store::Id id) {
  const std::lock_guard lock(mutex_);
  changed_.insert(id);
  ticker_.wake();
}

void Scheduler::rules_changed() {
  const std::lock_guard lock(mutex_);
  wants_judging_ = true;
  ticker_.wake();
}

std::size_t Scheduler::refresh(const std::vector<store::Source>& sources) {
  const std::lock_guard lock(mutex_);
  std::size_t wanted = 0;
  for (const auto& source : sources) {
    const auto [found, is_new] = entries_.try_emplace(source.id);
    if (is_new) changed_.insert(source.id);
    found->second.is_wanted = source.is_subscription || !found->second.running_since;
    wanted += found->second.is_wanted ? 1 : 0;
    line_up(source.id, found->second);
  }
  ticker_.wake();
  return wanted;
}

bool Scheduler::refresh_and_wait(const store::Source& source) {
  constexpr Seconds longest_hold_to_wait_out = 10s;
  const bool was_running = refresh({source}) == 0;
  const std::string host = delivery::host_of(source.url);
  std::unique_lock lock(mutex_);
  const auto entry = [&] { return entries_.contains(source.id) ? entries_.at(source.id) : Entry{}; };
  const Entry before = entry();
  const auto is_over = [&] {
    return entry().polls_ended != before.polls_ended || !(entry().is_wanted || entry().running_since);
  };
  const auto is_held = [&] {
    return entry().is_wanted && egress_.pacer().held_until(host) > context_.clock.now() + longest_hold_to_wait_out;
  };
  poll_ended_.wait_for(lock, was_running ? 1s : 120s, [&] { return stop_.stop_requested() || is_over() || is_held(); });
  return is_over();
}

std::set<store::Id> Scheduler::loading() {
  const std::lock_guard lock(mutex_);
  std::set<store::Id> ids;
  for (const auto& [id, entry] : entries_) {
    if (entry.running_since || (entry.is_wanted && egress_.pacer().held_until(entry.host) <= context_.clock.now())) {
      ids.insert(id);
    }
  }
  return ids;
}

bool Scheduler::has_caught_up(Instant until) {
  const std::lock_guard lock(mutex_);
  if (!changed_.empty() || is_judging_ || (wants_judging_ && context_.settings.rss.enabled)) return false;
  const Instant now = context_.clock.instant();
  return std::ranges::all_of(entries_, [&](const auto& one) {
    const Entry& entry = one.second;
    return !entry.running_since &&
           (entry.due > until || entry.not_before > now || egress_.pacer().held_until(entry.host) > now);
  });
}

Millis Scheduler::turn() {
  if (!context_.db.check_writable() || !reload_changed()) return pause_for_database;
  const std::lock_guard lock(mutex_);
  if (const Time now = context_.clock.now(); now >= next_compaction_) {
    next_compaction_ = now + 1h;
    context_.tasks.spawn([this, now] {
      std::ignore = subscriptions_.compact();
      if (const Seconds kept = context_.settings.keep_history; kept > 0s) {
        std::ignore = context_.db.write([&](store::Sql& sql) { store::ledger::forget_details(sql, now - kept); });
      }
    });
  }
  if (wants_judging_ && !is_judging_ && context_.settings.rss.enabled) {
    wants_judging_ = false;
    is_judging_ = true;
    context_.tasks.spawn([this] { run_judging(); });
  }
  return start_polls() - context_.clock.instant();
}

Result<> Scheduler::reload_changed() {
  const std::lock_guard lock(mutex_);
  if (changed_.empty()) return {};
  return context_.db.read([&](store::Sql& sql) {
    for (const store::Id id : changed_) {
      const auto source = store::find_source(sql, id);
      Entry& entry = entries_[id];
      if (!source) {
        lines_[entry.line].erase({entry.turn, id});
        running_.erase(id);
        entries_.erase(id);
        poll_ended_.notify_all();
        continue;
      }
      entry.host = delivery::host_of(source->url);
      if (entry.host.empty()) entry.host = source->uid;  // a script shares no host
      entry.is_subscription = source->is_subscription;
      const bool clock_was_set_back = source->last_poll > context_.clock.now() + source->interval;
      entry.due = clock_was_set_back ? Time() : source->next_poll().value_or(Time());
      if (!(source->is_subscription ? source->enabled : context_.settings.rss.enabled)) entry.due = Instant::max();
      line_up(id, entry);
    }
    changed_.clear();
  });
}

void Scheduler::line_up(store::Id id, Entry& entry) {
  if (entry.running_since) return;
  lines_[entry.line].erase({entry.turn, id});
  entry.line = entry.is_wanted ? manual : entry.is_subscription ? subscriptions : feeds;
  entry.turn = entry.is_wanted ? entry.due : std::max(entry.due, entry.not_before);
  lines_[entry.line].emplace(entry.turn, id);
}

// Returns when to look again.
Instant Scheduler::start_polls() {
  const Instant now = context_.clock.instant();
  Instant next = now + 1h;
  int timed = 0;
  int young = egress_.waiting_to_read();
  std::set<std::string_view> busy_hosts;  // subscriptions run one per host
  const auto count_running = [&](const Entry& entry) {
    if (entry.is_subscription) busy_hosts.insert(entry.host);
    timed += entry.line == feeds ? 1 : 0;
    young += now < *entry.running_since + youth ? 1 : 0;
  };
  for (const store::Id id : running_) count_running(entries_.at(id));
  for (const Line line : {manual, subscriptions, feeds}) {
    for (auto place = lines_[line].begin(); place != lines_[line].end();) {
      const auto [turn, id] = *place++;
      if (line != manual && turn > now) {
        next = std::min(next, turn);
        break;
      }
      if (young >= most_young_polls) return std::min(next, now + youth);
      if (line == feeds && timed >= most_timed_polls) break;
      Entry& entry = entries_.at(id);
      if (changed_.contains(id) || (entry.is_subscription && busy_hosts.contains(entry.host))) continue;
      if (const Instant allowed = egress_.pacer().next_poll(entry.host, now); allowed > now) {
        next = std::min(next, allowed);
        continue;
      }
      start_poll(id, entry, now);
      count_running(entry);
    }
  }
  return next;
}

void Scheduler::start_poll(store::Id id, Entry& entry, Instant now) {
  lines_[entry.line].erase({entry.turn, id});
  running_.insert(id);
  entry.is_wanted = false;
  entry.running_since = now;
  egress_.pacer().note_poll(entry.host, now);
  context_.tasks.spawn([this, id, entry] { run_poll(id, entry); });
}

void Scheduler::run_poll(store::Id id, const Entry& started) {
  const bool is_stored = succeeds([&] {
    return started.is_subscription ? subscriptions_.poll(id, stop_.get_token()) : poller_.poll(id, stop_.get_token());
  });
  egress_.pacer().note_poll(started.host, context_.clock.instant());
  const std::lock_guard lock(mutex_);
  if (const auto found = entries_.find(id); found != entries_.end()) {
    Entry& entry = found->second;
    entry.running_since.reset();
    entry.not_before = is_stored ? Instant() : context_.clock.instant() + 30s;
    ++entry.polls_ended;
  }
  running_.erase(id);
  changed_.insert(id);  // it lines up again once it is reloaded
  poll_ended_.notify_all();
  ticker_.wake();
}

void Scheduler::run_judging() {
  const bool is_done = succeeds([&] { return poller_.judge_again(stop_.get_token()); });
  const std::lock_guard lock(mutex_);
  is_judging_ = false;
  if (wants_judging_) ticker_.wake();
  wants_judging_ |= !is_done;
}

}  // namespace weir::polling
