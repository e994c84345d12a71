#include "delivery/notifier.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

namespace weir::delivery {

TEST(Webhook, ATitleStaysTextInEveryShape) {
  const Notice notice{Notice::Kind::delivered, "[a](b) @everyone\r\nX: y", "http://t.example/?passkey=1"};
  const auto body = [&](config::WebhookFormat format) {
    return webhook_request({.format = format}, notice, {}).body.value();
  };

  EXPECT_EQ(body(config::WebhookFormat::ntfy), "[a](b) @everyone  X: y (http://t.example/?***)");
  EXPECT_EQ(nlohmann::json::parse(body(config::WebhookFormat::json))["event"], "delivered");
  const auto discord = nlohmann::json::parse(body(config::WebhookFormat::discord));
  EXPECT_EQ(discord["content"], R"(**Delivered**: \[a\](b) @everyone  X: y (http://t.example/?\*\*\*))");
  EXPECT_EQ(discord["allowed_mentions"].dump(), R"({"parse":[]})");
}

}  // namespace weir::delivery
