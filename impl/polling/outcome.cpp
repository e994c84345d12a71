#include "polling/outcome.hpp"

#include "base/secret.hpp"
#include "runtime/log.hpp"

namespace weir::polling {

static const char* noun_for(const store::Source& source) { return source.is_subscription ? "subscription" : "feed"; }

void count_poll(Metrics& metrics, const char* result) {
  metrics.count({"weir_polls_total", "Polls of sources."}, {{"result", result}});
}

void count_verdicts(Metrics& metrics, std::string_view verdict, std::int64_t count) {
  metrics.count({"weir_verdicts_total", "Items that were judged."}, {{"verdict", std::string(verdict)}},
                static_cast<double>(count));
}

void note_success(store::Source& source) {
  if (source.failures > 0) log::info("{} {} works again", noun_for(source), source.path);
  source.last_error.clear();
  source.failures = 0;
}

void note_failure(delivery::Journal& journal, store::Source& source, const Error& error) {
  constexpr int failures_before_notice = 3;
  source.last_error = one_line(mask(error.message));
  log::warning("{} {}: {}", noun_for(source), source.path, source.last_error);
  if (++source.failures == failures_before_notice) {
    journal.effects.notices.push_back({delivery::Notice::Kind::source_failing, source.path, source.last_error});
  }
}

}  // namespace weir::polling
