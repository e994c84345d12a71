#pragma once

#include <string>

namespace weir::net {

// Whether a host is, by its spelling alone, this machine or its neighbourhood: "localhost", or an IP address that is
// loopback, private, link-local, unspecified or multicast, also when an IPv6 address wraps it.
bool is_local_host(const std::string& host);

}  // namespace weir::net
