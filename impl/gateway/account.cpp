#include "gateway/account.hpp"

#include <cctz/time_zone.h>

#include <algorithm>

#include "base/crypto.hpp"
#include "base/url.hpp"

namespace weir::gateway {
namespace {

constexpr Seconds longest_pause = 24h;

Fault spent_budget(Use use, Time until) {
  return {Reason::budget, use == Use::hit ? "its API hits are spent" : "its downloads are spent", until};
}

}  // namespace

// The path counts, because Jackett and Prowlarr serve many indexers with one key.
std::string account_id(const config::IndexerSettings& indexer) {
  const auto url = parse_url(indexer.url).value_or(Url{.text = "://"});
  const auto address = std::string_view(url.text).substr(0, url.text.find('?'));
  const auto path = address.substr(std::min(address.find('/', address.find("://") + 3), address.size()));
  return to_hex(hmac_sha256(indexer.key, url.origin().append(path)).substr(0, 8));
}

Time return_time(const config::IndexerSettings& indexer, Time now) {
  if (indexer.rolling_window) return std::chrono::ceil<std::chrono::minutes>(now + 1s) + 24h;  // few distinct times
  cctz::time_zone zone;
  cctz::load_time_zone(indexer.reset_zone, &zone);
  for (auto day = cctz::civil_day(cctz::convert(now, zone)) - 1;; ++day) {
    const Time reset = zone.lookup(cctz::civil_second(day) + indexer.reset_time.count()).pre;
    if (reset > now) return reset;
  }
}

Account::Account(const config::IndexerSettings& indexer, std::string id, store::SharedState& state, const Clock& clock)
    : indexer_(indexer), state_(state), clock_(clock), id_(std::move(id)) {}

std::string Account::key(const char* kind, Use use) const { return fmt::format("{}:{}:{}", kind, id_, label_of(use)); }

Result<std::int64_t> Account::remaining(Use use) {
  return std::max<std::int64_t>(limit(use) - TRY(state_.spend(key("limits", use), 0, {})).used, 0);
}

Outcome<> Account::check(Use use) {
  TRY(check_pause(use));
  if (limit(use) == 0) return {};
  const auto usage = TRY(state_.spend(key("limits", use), 0, {}));
  if (usage.used >= limit(use)) return fail(spent_budget(use, usage.next_return));
  return {};
}

Outcome<> Account::spend(Use use) {
  TRY(check_pause(use));
  if (limit(use) == 0) return {};
  const auto usage = TRY(state_.spend(key("limits", use), limit(use), return_time(indexer_, clock_.now())));
  if (!usage.granted) return fail(spent_budget(use, usage.next_return));
  if (use == Use::pull && usage.used == limit(use)) TRY(state_.change_version());  // other copies now come first
  return {};
}

Result<std::optional<Account::Pause>> Account::read_pause(Use use) {
  const auto stored = TRY(state_.get(store::SharedState::Shelf::kept, {key("pause", use)})).at(0);
  if (!stored) return std::nullopt;
  const auto numbers = split(stored->bytes, ' ');
  return Pause{Time(Seconds(parse_number(numbers.front()).value_or(0))), parse_number<int>(numbers.back()).value_or(0)};
}

Fault Account::write_pause(Use use, const Pause& pause, Fault fault) {
  const std::string value = fmt::format("{} {}", unix_seconds(pause.until), pause.failures);
  // It outlives the pause, so that the next failure finds the count.
  auto written = state_.put(store::SharedState::Shelf::kept, {{key("pause", use), value}}, 2 * longest_pause);
  if (written && use == Use::pull) written = state_.change_version();
  if (!written) return written.error();
  log::warning("indexer {}: {}; no {} until {}", indexer_.name, fault.message,
               use == Use::hit ? "searches" : "downloads", format_rfc3339(pause.until));
  fault.until = pause.until;
  return fault;
}

Outcome<> Account::check_pause(Use use) {
  const auto pause = TRY(read_pause(use));
  if (!pause || pause->until <= clock_.now()) return {};
  if (pause->failures == 0) return fail(Fault(Reason::limited, "it said that a limit is reached", pause->until));
  return fail(Fault(Reason::backoff, "it is left alone after a failure", pause->until));
}

Fault Account::pause(Use use, std::string message, std::optional<Seconds> wait) {
  const Time until = std::chrono::ceil<Seconds>(clock_.instant()) + std::clamp(wait.value_or(1h), 1s, longest_pause);
  return write_pause(use, {until}, Fault(Reason::limited, std::move(message)));
}

Fault Account::back_off(std::string message, Seconds at_least) {
  constexpr Seconds steps[] = {2s, 10s, 1min, 5min, 15min, 30min};
  const auto known = read_pause(Use::hit);
  if (!known) return known.error();
  Pause pause = known->value_or(Pause{});
  Fault fault(Reason::failed, std::move(message), pause.until);
  if (pause.until > clock_.now()) return fault;  // requests that were in flight together are one failure
  pause.failures = std::clamp<int>(pause.failures + 1, 1, std::size(steps));
  pause.until =
      std::chrono::ceil<Seconds>(clock_.instant()) + std::clamp(at_least, steps[pause.failures - 1], longest_pause);
  return write_pause(Use::hit, pause, std::move(fault));
}

Result<> Account::note_success() {
  const auto pause = TRY(read_pause(Use::hit));
  return pause && pause->until <= clock_.now() ? state_.erase(key("pause", Use::hit)) : Result<>();
}

}  // namespace weir::gateway
