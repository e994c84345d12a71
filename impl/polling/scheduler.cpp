#include "polling/scheduler.hpp"

#include <algorithm>
#include <queue>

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
      if (!source) {
        entries_.erase(id);
        poll_ended_.notify_all();
        continue;
      }
      Entry& entry = entries_[id];
      entry.host = delivery::host_of(source->url);
      if (entry.host.empty()) entry.host = source->uid;  // a script shares no host
      entry.is_subscription = source->is_subscription;
      const bool clock_was_set_back = source->last_poll > context_.clock.now() + source->interval;
      entry.due = clock_was_set_back ? Time() : source->next_poll().value_or(Time());
      if (!(source->is_subscription ? source->enabled : context_.settings.rss.enabled)) entry.due = Instant::max();
    }
    changed_.clear();
  });
}

// Returns when to look again.
Instant Scheduler::start_polls() {
  const Instant now = context_.clock.instant();
  Instant next = now + 1h;
  int timed = 0;
  int young = egress_.waiting_to_read();
  std::set<std::string_view> busy_hosts;                          // subscriptions run one per host
  std::vector<std::tuple<bool, Instant, store::Id, Entry*>> due;  // the manual ones first, then the longest due
  for (auto& [id, entry] : entries_) {
    if (entry.running_since) {
      if (entry.is_subscription) busy_hosts.insert(entry.host);
      timed += entry.is_timed ? 1 : 0;
      young += now < *entry.running_since + youth ? 1 : 0;
    } else if (const Instant at = entry.is_wanted ? now : std::max(entry.due, entry.not_before); at > now) {
      next = std::min(next, at);
    } else if (!changed_.contains(id)) {
      due.emplace_back(!entry.is_wanted, entry.due, id, &entry);
    }
  }
  // Of thousands that are due, only a few can start, so they are not all sorted.
  for (std::priority_queue line(std::greater<>(), std::move(due)); !line.empty(); line.pop()) {
    const auto [is_timed, since, id, entry] = line.top();
    if (young >= most_young_polls) return std::min(next, now + youth);
    if (entry->is_subscription ? busy_hosts.contains(entry->host) : !entry->is_wanted && timed >= most_timed_polls) {
      continue;
    }
    if (const Instant allowed = egress_.pacer().next_poll(entry->host, now); allowed > now) {
      next = std::min(next, allowed);
      continue;
    }
    entry->is_timed = !std::exchange(entry->is_wanted, false) && !entry->is_subscription;
    if (entry->is_subscription) busy_hosts.insert(entry->host);
    entry->running_since = now;
    timed += entry->is_timed ? 1 : 0;
    ++young;
    egress_.pacer().note_poll(entry->host, now);
    context_.tasks.spawn([this, id = id, started = *entry] { run_poll(id, started); });
  }
  return next;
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
  changed_.insert(id);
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
