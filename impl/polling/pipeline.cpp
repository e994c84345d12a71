#include "polling/pipeline.hpp"

#include <algorithm>

namespace weir::polling {
namespace {

void update_gauges(store::Sql& sql, const delivery::Context& context) {
  const auto set = [&](Metrics::Name name, auto value) { context.metrics.set(name, {}, static_cast<double>(value)); };
  const auto sources = store::every_source(sql);
  const auto oldest = store::grabs_in(sql, store::GrabState::queued, 1);
  set({"weir_sources", "Sources that are polled."}, sources.size());
  set({"weir_sources_failing", "Sources whose last poll failed."},
      std::ranges::count_if(sources, [](const auto& source) { return source.failures > 0; }));
  set({"weir_outbox_waiting", "Grabs in the outbox."}, store::count_grabs_in(sql, store::GrabState::queued));
  set({"weir_outbox_oldest_seconds", "How long the first grab in the outbox has waited."},
      oldest.empty() ? 0 : (context.clock.now() - oldest.front().changed_at).count());
  set({"weir_review_waiting", "Grabs that wait for review."}, store::count_grabs_in(sql, store::GrabState::review));
}

}  // namespace

Pipeline::Pipeline(const delivery::Context& edges, delivery::Destinations destinations)
    : context(edges),
      egress(context),
      outbox(context, egress, std::move(destinations), sources::retrieve, [this] { scheduler.rules_changed(); }),
      poller(context, egress, outbox),
      subscriptions(context, egress, outbox),
      scheduler(context, egress, poller, subscriptions) {
  context.metrics.before_scrape(
      [this] { std::ignore = context.db.read([&](store::Sql& sql) { update_gauges(sql, context); }); });
}

Result<> Pipeline::start() {
  TRY(egress.restore_holds());
  TRY(scheduler.start());
  return outbox.start();
}

void Pipeline::stop() {
  scheduler.stop();
  outbox.stop();
}

}  // namespace weir::polling
