#pragma once

#include "delivery/outbox.hpp"

// What the outbox's lanes do with a batch of grabs. An error concerns the whole lane, which then pauses.
namespace weir::delivery {

// A lane gives up the rest of its batch after this long, so that what has been queued meanwhile gets its place.
inline constexpr Millis longest_run = 250ms;

Result<> fetch_payloads(const Context& context, Outbox& outbox, Egress& egress, const Batch& batch,
                        std::stop_token stop);
Result<> hand_over(const Context& context, Outbox& outbox, const std::string& client, const Batch& batch,
                   std::stop_token stop);

// 10 seconds after the first failure, doubling up to an hour.
inline Time next_attempt_of(const store::Grab& grab, Time now) {
  return now + std::min<Seconds>(10s * (1 << std::min(grab.attempts, 10)), 1h);
}

}  // namespace weir::delivery
