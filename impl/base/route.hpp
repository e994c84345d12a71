#pragma once

#include <string>

#include "base/text.hpp"

namespace weir {

// The way that a request leaves this machine. Nothing set is the default route. Whatever is set fails closed.
struct Route {
  std::string interface;  // sockets are bound to this device, those of name look-ups included
  std::string proxy;      // http, https, socks5 or socks5h. The proxy always resolves the target's name
  Strings dns;            // name servers to ask through the interface, in place of the system's

  bool is_direct() const { return interface.empty() && proxy.empty(); }
  bool operator==(const Route&) const = default;
};

}  // namespace weir
