#pragma once

#include <deque>

#include "delivery/context.hpp"
#include "runtime/ticker.hpp"

namespace weir::delivery {

struct Notice {
  enum class Kind { delivered, review, source_failing, outbox_stuck };

  Kind kind;
  std::string subject;  // a title, or the name of a source
  std::string detail;
};

net::Request webhook_request(const config::WebhookSettings& webhook, const Notice& notice, Time now);

// Tells the operator: in the log, and through the webhook if there is one. The webhook is called in the background, in
// order, and a notice is dropped after five failures, so it never delays a delivery. Thread-safe.
class Notifier {
 public:
  explicit Notifier(const Context& context);
  void tell(Notice notice);
  // Whether every notice has been sent or dropped.
  bool is_idle();

 private:
  Millis send_next();

  const Context& context_;
  std::mutex mutex_;
  std::deque<net::Request> waiting_;
  int failures_ = 0;  // of the first one waiting
  Instant next_attempt_;
  Ticker ticker_;
};

}  // namespace weir::delivery
