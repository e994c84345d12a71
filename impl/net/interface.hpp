#pragma once

#include <stop_token>
#include <string>

#include "base/error.hpp"
#include "base/route.hpp"
#include "base/time.hpp"

namespace weir::net {

// Errc::unavailable unless the interface exists and is up.
Result<> check_interface(const std::string& name);
bool bind_to_interface(int socket, const std::string& name);
// For a program that makes its own connections: whether the host is local by its spelling or, on the default route, by
// what it resolves to at present.
bool leads_to_local(const Route& route, const std::string& host);
// The addresses of a host, asked for through the route's interface alone.
Result<Strings> resolve_through(const Route& route, const std::string& host, Millis deadline, std::stop_token stop);

}  // namespace weir::net
