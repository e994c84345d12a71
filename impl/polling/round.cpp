#include "polling/round.hpp"

#include <algorithm>

namespace weir::polling {

Result<Round> run_round(Pipeline& pipeline) {
  using store::GrabState;
  const delivery::Context& context = pipeline.context;
  const Instant began = context.clock.instant();
  std::map<store::Id, std::optional<Time>> polled_before;
  for (const auto& source : TRY(context.db.read(store::every_source))) polled_before[source.id] = source.last_poll;
  const auto delivered_since = [&](store::Sql& sql) {
    return store::count_delivered_since(sql, std::chrono::floor<Seconds>(began));
  };
  const auto delivered_before = TRY(context.db.read(delivered_since));
  TRY(pipeline.start());
  // Either can make work for the other, so the scheduler is asked again.
  while (!pipeline.scheduler.has_caught_up(began) || !pipeline.outbox.is_idle() ||
         !pipeline.scheduler.has_caught_up(began) || !pipeline.outbox.is_idle()) {
    TRY(context.db.check_writable());
    std::this_thread::sleep_for(50ms);
  }
  const Instant gives_up = context.clock.instant() + 30s;
  while (!pipeline.outbox.notifier().is_idle() && context.clock.instant() < gives_up) std::this_thread::sleep_for(50ms);

  return context.db.read([&](store::Sql& sql) {
    Round round{.in_review = store::count_grabs_in(sql, GrabState::review)};
    for (const auto& source : store::every_source(sql)) {
      if (source.last_poll == polled_before[source.id]) continue;
      ++round.polled;
      round.failed += source.last_error.empty() ? 0 : 1;
    }
    round.stuck = std::ranges::count_if(store::grabs_in(sql, GrabState::queued),
                                        [](const auto& grab) { return grab.attempts > 0; });
    round.delivered = delivered_since(sql) - delivered_before;
    return round;
  });
}

}  // namespace weir::polling
