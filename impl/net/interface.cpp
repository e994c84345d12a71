#include "net/interface.hpp"

#include <ares.h>
#include <net/if.h>
#include <netdb.h>
#include <poll.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <array>
#include <memory>

#include "net/local_address.hpp"
#include "runtime/files.hpp"

namespace weir::net {
namespace {

struct Lookup {
  std::optional<int> status;
  Strings addresses;
};

void keep_addresses(void* context, int status, int /*timeouts*/, ares_addrinfo* found) {
  auto& lookup = *static_cast<Lookup*>(context);
  lookup.status = status;
  if (found == nullptr) return;
  for (const auto* node = found->nodes; node != nullptr; node = node->ai_next) {
    std::array<char, NI_MAXHOST> text{};
    if (getnameinfo(node->ai_addr, node->ai_addrlen, text.data(), text.size(), nullptr, 0, NI_NUMERICHOST) == 0) {
      lookup.addresses.emplace_back(text.data());
    }
  }
  ares_freeaddrinfo(found);
}

void process_answers(ares_channel channel) {
  std::array<ares_socket_t, ARES_GETSOCK_MAXNUM> sockets{};
  const auto wanted = static_cast<unsigned>(ares_getsock(channel, sockets.data(), sockets.size()));
  std::vector<pollfd> waits;
  for (unsigned i = 0; i < sockets.size(); ++i) {
    const unsigned events = (((wanted >> i) & 1U) * POLLIN) | (((wanted >> (i + ARES_GETSOCK_MAXNUM)) & 1U) * POLLOUT);
    if (events != 0) waits.push_back({.fd = sockets.at(i), .events = static_cast<short>(events)});
  }
  ::poll(waits.data(), waits.size(), 100);
  for (const pollfd& wait : waits) {
    ares_process_fd(channel, (wait.revents & ~POLLOUT) != 0 ? wait.fd : ARES_SOCKET_BAD,
                    (wait.revents & POLLOUT) != 0 ? wait.fd : ARES_SOCKET_BAD);
  }
}

}  // namespace

Result<> check_interface(const std::string& name) {
  const Fd probe(::socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  ifreq request{};
  name.copy(request.ifr_name, IFNAMSIZ - 1);
  if (name.size() >= IFNAMSIZ || ::ioctl(probe.get(), SIOCGIFFLAGS, &request) != 0) {
    return fail(Errc::unavailable, "interface {} does not exist", name);
  }
  if ((request.ifr_flags & IFF_UP) == 0) return fail(Errc::unavailable, "interface {} is down", name);
  return {};
}

bool bind_to_interface(int socket, const std::string& name) {
  return ::setsockopt(socket, SOL_SOCKET, SO_BINDTODEVICE, name.c_str(), name.size() + 1) == 0;
}

bool leads_to_local(const Route& route, const std::string& host) {
  if (is_local_host(host)) return true;
  return route.is_direct() &&
         std::ranges::any_of(resolve_through(route, host, 10s, {}).value_or(Strings()), is_local_host);
}

Result<Strings> resolve_through(const Route& route, const std::string& host, Millis deadline, std::stop_token stop) {
  [[maybe_unused]] static const int started = ares_library_init(ARES_LIB_INIT_ALL);
  Lookup lookup;
  ares_channel channel = nullptr;
  if (ares_init(&channel) != ARES_SUCCESS) return fail(Errc::unavailable, "the resolver does not start");
  const std::unique_ptr<ares_channeldata, decltype(&ares_destroy)> owner(channel, ares_destroy);
  if (!route.dns.empty() && ares_set_servers_csv(channel, join(route.dns, ",").c_str()) != ARES_SUCCESS) {
    return fail(Errc::unavailable, "the resolver refuses the engine's dns");
  }
  // ares_set_local_dev() would carry on unbound when the binding fails.
  std::string interface = route.interface;
  const auto bind = [](ares_socket_t socket, int /*type*/, void* name) {
    return bind_to_interface(socket, *static_cast<std::string*>(name)) ? ARES_SUCCESS : -1;
  };
  if (!interface.empty()) ares_set_socket_configure_callback(channel, bind, &interface);
  // Sorting would probe each address with a socket that is not bound.
  const ares_addrinfo_hints hints{.ai_flags = ARES_AI_NOSORT, .ai_family = AF_UNSPEC, .ai_socktype = SOCK_STREAM};
  ares_getaddrinfo(channel, host.c_str(), nullptr, &hints, keep_addresses, &lookup);

  const auto end = std::chrono::steady_clock::now() + deadline;
  while (!lookup.status && !stop.stop_requested() && std::chrono::steady_clock::now() < end) process_answers(channel);
  if (!lookup.addresses.empty()) return lookup.addresses;
  return fail(Errc::unavailable, "cannot resolve {} through interface {}: {}{}", host, route.interface,
              ares_strerror(lookup.status.value_or(ARES_ETIMEOUT)),
              route.dns.empty() ? "; give the engine a dns server that answers there" : "");
}

}  // namespace weir::net
