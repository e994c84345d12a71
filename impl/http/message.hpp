#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "base/text.hpp"

namespace weir::http {

struct Request {
  std::string method;  // HEAD arrives as GET
  std::string path;    // as sent, still percent-encoded
  Fields query;        // decoded
  Fields captures;     // the route's :name segments, decoded
  Fields headers;
  std::string body;
  std::string peer;  // the caller's IP address

  std::string_view header(std::string_view name) const { return find_field(headers, name).value_or(""); }
  std::optional<std::string_view> parameter(std::string_view name) const { return find_field(query, name); }
  std::string capture(std::string_view name) const { return std::string(find_field(captures, name).value_or("")); }
};

struct Response {
  int status = 200;
  Fields headers;
  std::shared_ptr<const std::string> body;  // shared, so that a cached answer is sent without a copy; may be null
  // For a body too long to hold: gives each piece that follows, and then an empty one. It may block.
  std::function<Result<std::string>()> next_piece;
};

inline Response respond(int status, std::string content_type, std::string body) {
  return {status, {{"Content-Type", std::move(content_type)}}, std::make_shared<const std::string>(std::move(body))};
}

// The server's own refusals. The reason is a literal that needs no escaping.
inline Response refuse(int status, const char* reason) {
  return respond(status, "application/json", std::string(R"({"error":")") + reason + "\"}");
}

}  // namespace weir::http
