#include "delivery/outbox.hpp"

#include <algorithm>

#include "base/crypto.hpp"
#include "delivery/steps.hpp"
#include "runtime/log.hpp"
#include "store/categories.hpp"

namespace weir::delivery {

using store::Grab;
using store::GrabState;

namespace {

// For the steps fetch, download and client.
constexpr std::array<std::size_t, 3> largest_batch{1024, 1, 1024};
constexpr std::array most_lanes{32, 4, 256};
constexpr Seconds pause_for_database = 2s;
constexpr Seconds stuck_after = 15min;

Result<Grab> queued_grab(store::Sql& sql, store::Id id) {
  const auto grab = store::find_grab(sql, id);
  if (!grab || grab->is_manual()) return fail(Errc::not_found, "no grab {}", id);
  if (grab->state != GrabState::queued) return fail(Errc::conflict, "grab {} is not in the outbox", id);
  return *grab;
}

void make_due(store::Sql& sql, Grab& grab) {
  grab.next_attempt = {};
  store::save_grab(sql, grab);
}

const char* result_label(const Effects::Ended& attempt) {
  if (attempt.error) return attempt.error->code == Errc::invalid ? "refused" : "failed";
  return attempt.grab.state == GrabState::delivered ? "delivered"
         : attempt.grab.state == GrabState::already ? "already"
                                                    : "dismissed";
}

}  // namespace

Outbox::Outbox(const Context& context, Egress& egress, Destinations destinations, Retriever retriever,
               std::function<void()> on_articles_freed)
    : context_(context),
      egress_(egress),
      destinations_(std::move(destinations)),
      retriever_(std::move(retriever)),
      on_articles_freed_(std::move(on_articles_freed)),
      notifier_(context) {}

Result<> Outbox::start() {
  TRY(context_.db.write([](store::Sql& sql) {
    store::retry_grabs(sql, std::nullopt);  // a restart often follows a mended setting
    for (const Grab& grab : store::grabs_in(sql, GrabState::queued)) {
      if (grab.is_manual() && grab.client.empty()) {
        store::remove_grab(sql, grab.id);  // its caller was told that it failed
      }
    }
  }));
  ticker_.start([this] { return turn(); });
  return {};
}

void Outbox::stop() {
  {
    const std::lock_guard lock(mutex_);
    stop_.request_stop();
  }
  progress_.notify_all();
  ticker_.stop();
}

Outbox::Waiting Outbox::waiting_grabs(store::Sql& sql) const {
  Waiting waiting;
  std::map<std::string, Engine> engine_of;
  for (const auto& category : store::all_categories(sql)) engine_of[category.name] = category.mode;
  for (Grab& grab : store::grabs_in(sql, GrabState::queued)) {
    if (!context_.settings.rss.enabled && grab.origin == store::Origin::rule) continue;
    LaneId lane{.step = grab.kind          ? LaneId::client
                        : grab.is_download ? LaneId::download
                                           : LaneId::fetch,
                .name = grab.kind ? grab.client : host_of(grab.link)};
    if (grab.kind && lane.name.empty()) {
      lane.name = destinations_.pick(engine_of[grab.options.category], *grab.kind).name;
    }
    waiting.emplace_back(std::move(lane), std::move(grab));
  }
  std::ranges::stable_sort(waiting, std::greater(), [](const auto& entry) {
    return std::pair(entry.second.is_manual(), entry.second.options.priority);
  });
  return waiting;
}

Millis Outbox::turn() {
  // A lane that ends after the read would leave its grabs looking due, so only those idle before it may start.
  std::unique_lock lock(mutex_);
  const auto number = ++turns_begun_;
  for (auto& [id, lane] : lanes_) lane.was_idle = lane.running.empty();
  std::erase_if(lanes_, [](const auto& entry) { return entry.second.was_idle && entry.second.failures == 0; });
  lock.unlock();

  const auto waiting = context_.db.check_writable().and_then(
      [&] { return context_.db.read([&](store::Sql& sql) { return waiting_grabs(sql); }); });
  if (waiting) watch_for_stuck(*waiting);

  lock.lock();
  busy_sources_.clear();
  const Instant next = waiting ? start_lanes(*waiting) : context_.clock.instant() + pause_for_database;
  if (!waiting) {
    for (auto& [key, result] : manual_results_) result = result.value_or(fail(waiting.error()));
  }
  has_work_ = std::ranges::any_of(
      lanes_, [](const auto& entry) { return !entry.second.was_idle || !entry.second.running.empty(); });
  turns_ended_ = number;
  progress_.notify_all();
  return next - context_.clock.instant();
}

// Returns when the next grab falls due.
Instant Outbox::start_lanes(const Waiting& waiting) {
  const Instant now = context_.clock.instant();
  Instant next = now + 1min;
  std::map<LaneId, Batch> batches;
  std::array<int, 3> busy_lanes{};
  for (const auto& [id, lane] : lanes_) busy_lanes.at(id.step) += lane.was_idle ? 0 : 1;
  for (const auto& [id, grab] : waiting) {
    const Lane& lane = lanes_[id];
    Instant due = std::max<Instant>(grab.next_attempt, lane.paused_until);
    if (id.step != LaneId::client) due = std::max<Instant>(due, egress_.pacer().held_until(id.name));
    if (due > now && !grab.is_manual()) {
      next = std::min(next, due);
      continue;
    }
    if (grab.source_id) busy_sources_.insert(*grab.source_id);
    if (!lane.was_idle) continue;
    if (!batches.contains(id) && busy_lanes.at(id.step)++ >= most_lanes.at(id.step)) continue;
    if (Batch& batch = batches[id]; batch.size() < largest_batch.at(id.step)) batch.push_back(grab.id);
  }
  for (const auto& entry : batches) {
    lanes_[entry.first].running = entry.second;
    context_.tasks.spawn([this, entry] { run_lane(entry.first, entry.second); });
  }
  return next;
}

void Outbox::run_lane(const LaneId& id, const Batch& batch) {
  Result<> done;
  try {
    done = id.step == LaneId::client ? hand_over(context_, *this, id.name, batch, stop_.get_token())
                                     : fetch_payloads(context_, *this, egress_, batch, stop_.get_token());
  } catch (const std::exception& fault) {
    log::error("internal error in the outbox: {}", fault.what());
    done = fail(Errc::failed, "{}", fault.what());
  }
  if (id.step == LaneId::client) {
    const bool is_up = done || done.error().code != Errc::unavailable;
    context_.metrics.set({"weir_client_up", "Whether the client answered when it was last called."},
                         {{"client", id.name}}, is_up ? 1 : 0);
  }
  const std::lock_guard lock(mutex_);
  Lane& lane = lanes_[id];
  lane.running.clear();
  lane.paused_until =
      done ? Instant() : context_.clock.instant() + std::min<Seconds>(1s * (1 << std::min(lane.failures, 5)), 30s);
  lane.failures = done ? 0 : lane.failures + 1;
  ticker_.wake();
}

void Outbox::watch_for_stuck(const Waiting& waiting) {
  const auto stuck = std::ranges::find_if(waiting, [&](const auto& entry) {
    return entry.second.attempts > 0 && context_.clock.now() - entry.second.changed_at >= stuck_after;
  });
  if (stuck != waiting.end() && !told_stuck_) {
    notifier_.tell({Notice::Kind::outbox_stuck, stuck->second.title,
                    fmt::format("{} waiting; {}", waiting.size(), stuck->second.reason)});
  }
  told_stuck_ = stuck != waiting.end();
}

void Outbox::announce(const Effects& effects) {
  for (const Grab& grab : effects.abandoned) {
    const auto* destination = destinations_.find(grab.client);
    if (destination != nullptr) {
      destination->client->discard({.key = grab.key, .options = {.save_path = grab.client_path}});
    }
  }
  for (const Notice& notice : effects.notices) notifier_.tell(notice);
  for (const auto& attempt : effects.attempts) {
    const auto& [grab, error] = attempt;
    context_.metrics.count({"weir_outbox_results_total", "Settled grabs and failed attempts."},
                           {{"result", result_label(attempt)}});
    if (grab.state == GrabState::delivered) {
      context_.metrics.count({"weir_client_deliveries_total", "Downloads that a client took."},
                             {{"client", grab.client}});
    }
    if (grab.state == GrabState::dismissed) transfers_.cancel(grab.id);
    if (error) log::warning("not delivered: {} ({})", grab.title, error->message);
    const std::lock_guard lock(mutex_);
    if (const auto waiter = manual_results_.find(grab.key); waiter != manual_results_.end()) {
      waiter->second = error ? Result<Grab>(fail(*error)) : grab;
      progress_.notify_all();
    }
  }
  if (effects.fills_outbox) ticker_.wake();
  if (effects.frees_articles) on_articles_freed_();
}

Result<Grab> Outbox::deliver_now(Grab grab, const std::optional<payload::Payload>& payload,
                                 const std::optional<store::Recipe>& recipe) {
  grab.key = to_hex(random_bytes(8));
  grab.rule = "(manual)";
  grab.origin = store::Origin::manual;
  std::unique_lock lock(mutex_);
  auto& result = manual_results_[grab.key];
  lock.unlock();
  const auto queued = transact([&](Journal& journal) {
    journal.queue(grab);
    if (recipe) store::save_recipe(journal.sql, grab.id, *recipe);
    if (payload) journal.accept_payload(grab, *payload);
  });
  lock.lock();
  if (!queued) result = fail(queued.error());
  progress_.wait(lock, [&] { return result || stop_.stop_requested(); });
  return manual_results_.extract(grab.key).mapped().value_or(fail(Errc::unavailable, "Weir is stopping"));
}

void Outbox::await_attempts(store::Id source) {
  std::unique_lock lock(mutex_);
  const auto wanted_turn = turns_begun_ + 1;
  ticker_.wake();
  progress_.wait_for(lock, 35s, [&] {
    return stop_.stop_requested() || (turns_ended_ >= wanted_turn && !busy_sources_.contains(source));
  });
}

bool Outbox::may_still_be_there(const Grab& grab) {
  const auto* destination = destinations_.find(grab.client);
  if (destination == nullptr || !grab.kind) return false;
  const std::lock_guard lock(*destination->in_use);
  return destination->client
      ->still_has(
          {grab.key, grab.title, {.kind = *grab.kind, .info_hash = grab.info_hash}, {.save_path = grab.client_path}})
      .value_or(true);
}

bool Outbox::is_idle() {
  std::unique_lock lock(mutex_);
  const auto wanted_turn = turns_begun_ + 1;
  ticker_.wake();
  progress_.wait(lock, [&] { return stop_.stop_requested() || turns_ended_ >= wanted_turn; });
  return !has_work_;
}

Result<Grab> Outbox::retry(store::Id id) {
  const Grab grab = TRY(context_.db.write([&](store::Sql& sql) {
    return queued_grab(sql, id).map([&](Grab due) {
      make_due(sql, due);
      return due;
    });
  }));
  resume_lanes();
  return grab;
}

Result<std::vector<Grab>> Outbox::retry_all(const store::GrabFilter& filter) {
  auto retried = context_.db.write([&](store::Sql& sql) {
    auto grabs = store::grabs_within(sql, GrabState::queued, filter);
    for (Grab& grab : grabs) make_due(sql, grab);
    return grabs;
  });
  resume_lanes();
  return retried;
}

void Outbox::resume_lanes() {
  const std::lock_guard lock(mutex_);
  for (auto& [name, lane] : lanes_) lane.paused_until = {};
  ticker_.wake();
}

Result<Grab> Outbox::cancel(store::Id id) {
  return transact([&](Journal& journal) -> Result<Grab> {
    Grab grab = TRY(queued_grab(journal.sql, id));
    TRY(cancel_unless_handed_over(journal, grab));
    return grab;
  });
}

Result<std::vector<Grab>> Outbox::cancel_all(const store::GrabFilter& filter) {
  return transact([&](Journal& journal) {
    std::vector<Grab> cancelled;
    for (Grab& grab : store::grabs_within(journal.sql, GrabState::queued, filter)) {
      if (cancel_unless_handed_over(journal, grab)) cancelled.push_back(std::move(grab));
    }
    return cancelled;
  });
}

Result<> Outbox::cancel_unless_handed_over(Journal& journal, Grab& grab) {
  const std::lock_guard lock(mutex_);
  const auto lane = lanes_.find({.step = LaneId::client, .name = grab.client});
  if (lane != lanes_.end() && std::ranges::count(lane->second.running, grab.id) > 0) {
    return fail(Errc::conflict, "grab {} is being handed to client {} at this moment; try again", grab.id, grab.client);
  }
  journal.dismiss(grab);
  return {};
}

}  // namespace weir::delivery
