#include "delivery/notifier.hpp"

#include <nlohmann/json.hpp>

#include "base/secret.hpp"
#include "runtime/log.hpp"

namespace weir::delivery {
namespace {

struct Wording {
  const char* event;
  const char* heading;
};

Wording wording_of(Notice::Kind kind) {
  constexpr std::array<Wording, 4> wordings{{{"delivered", "Delivered"},
                                             {"review", "Waiting for review"},
                                             {"source_failing", "A source keeps failing"},
                                             {"outbox_stuck", "The outbox is stuck"}}};
  return wordings.at(static_cast<std::size_t>(kind));
}

std::string escape_markdown(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("\\*_~`|<>[]#").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

}  // namespace

net::Request webhook_request(const config::WebhookSettings& webhook, const Notice& notice, Time now) {
  const auto [event, heading] = wording_of(notice.kind);
  // Discord takes 2,000 characters, and escaping may double these.
  const auto clean = [](const std::string& text) { return std::string(truncate(one_line(mask(text)), 450)); };
  const std::string message = fmt::format("{} ({})", clean(notice.subject), clean(notice.detail));

  net::Request request{.url = webhook.url, .headers = {{"Content-Type", "application/json"}}, .deadline = 10s};
  switch (webhook.format) {
    case config::WebhookFormat::json:
      request.body = nlohmann::json{{"event", event},
                                    {"at", unix_seconds(now)},
                                    {"title", clean(notice.subject)},
                                    {"detail", clean(notice.detail)},
                                    {"message", fmt::format("{}: {}", heading, message)}}
                         .dump();
      break;
    case config::WebhookFormat::ntfy:
      request.headers = {{"Content-Type", "text/plain; charset=utf-8"}, {"Title", heading}, {"Tags", event}};
      request.body = message;
      break;
    case config::WebhookFormat::discord:
      request.body = nlohmann::json{{"content", fmt::format("**{}**: {}", heading, escape_markdown(message))},
                                    {"allowed_mentions", {{"parse", nlohmann::json::array()}}}}
                         .dump();
      break;
  }
  if (!webhook.bearer.empty()) request.headers.emplace_back("Authorization", "Bearer " + webhook.bearer);
  return request;
}

Notifier::Notifier(const Context& context) : context_(context) {
  if (!context.settings.webhook.url.empty()) ticker_.start([this] { return send_next(); });
}

void Notifier::tell(Notice notice) {
  constexpr std::size_t most_waiting = 1000;
  log::write(notice.kind == Notice::Kind::delivered ? log::Level::info : log::Level::warning,
             fmt::format("{}: {} ({})", lower(wording_of(notice.kind).heading), notice.subject, notice.detail));
  if (context_.settings.webhook.url.empty()) return;
  const std::lock_guard lock(mutex_);
  if (waiting_.size() < most_waiting) {
    waiting_.push_back(webhook_request(context_.settings.webhook, notice, context_.clock.now()));
  }
  ticker_.wake();
}

bool Notifier::is_idle() {
  const std::lock_guard lock(mutex_);
  return waiting_.empty();
}

Millis Notifier::send_next() {
  constexpr int most_failures = 5;
  if (const Millis pause = next_attempt_ - context_.clock.instant(); pause > 0ms) return pause;
  std::unique_lock lock(mutex_);
  if (waiting_.empty()) return Millis::max();
  const net::Request request = waiting_.front();
  lock.unlock();

  const auto response = context_.service_fetcher.fetch(request);
  const bool sent = response && response->ok();
  context_.metrics.count({"weir_webhook_calls_total", "Calls of the webhook."}, {{"result", sent ? "ok" : "failed"}});
  if (!sent) {
    // A topic's name is its password, and no pattern knows it, so the address is left out.
    log::warning("the webhook {}", response ? fmt::format("answered {}", response->status)
                                            : replace_all(response.error().message, mask_url(request.url) + ' ', ""));
    if (++failures_ < most_failures) {
      const auto asked = response ? response->retry_after(context_.clock.now()) : std::nullopt;
      next_attempt_ = context_.clock.instant() + std::min<Seconds>(asked.value_or(1s * (1 << failures_)), 10min);
      return 0ms;
    }
  }
  failures_ = 0;
  lock.lock();
  waiting_.pop_front();
  return 0ms;
}

}  // namespace weir::delivery
