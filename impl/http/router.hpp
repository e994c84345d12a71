#pragma once

#include <functional>
#include <vector>

#include "http/message.hpp"

namespace weir::http {

// Runs on a thread of its own, so it may block.
using Handler = std::function<Response(const Request&)>;
// Runs first, on the server's only I/O thread, so it must not block. Nothing means "ask the handler".
using QuickHandler = std::function<std::optional<Response>(const Request&)>;

struct Endpoint {
  std::string method;   // "*" is any
  std::string pattern;  // /api/rss/feeds/:id
  Handler handler;      // may be empty if `quick` always answers
  QuickHandler quick;
  QuickHandler admit;  // may refuse the caller before a large body is read. Without it, none is read
};

// Filled before the server starts, and only read afterwards. The first endpoint that fits wins.
class Router {
 public:
  void add(Endpoint endpoint) { endpoints_.push_back(std::move(endpoint)); }
  // Fills in the request's captures. An unknown path or method gives an endpoint that says so.
  const Endpoint& route(Request& request) const;
  const std::vector<Endpoint>& endpoints() const { return endpoints_; }

 private:
  std::vector<Endpoint> endpoints_;
};

}  // namespace weir::http
