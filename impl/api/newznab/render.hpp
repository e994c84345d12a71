#pragma once

#include "gateway/search.hpp"
#include "http/message.hpp"

namespace weir::api::newznab {

// The largest `limit`; a larger one is lowered to it.
inline constexpr std::size_t largest_page = 1000;

struct View {
  gateway::Protocol protocol;
  bool as_json = false;
  std::string endpoint;  // the address that download links start with
  std::string key;       // the caller's own
};

http::Response render_caps(const feed::Caps& caps, const View& view);
http::Response render_results(const gateway::Results& results, const View& view);
http::Response render_error(int code, const std::string& description);
const char* media_type_of(gateway::Protocol protocol);

}  // namespace weir::api::newznab
