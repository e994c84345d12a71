#pragma once

#include "conformance/harness/case.hpp"
#include "mocks/name_server.hpp"

namespace conform {

// A small internet for a case that needs "private-network", made of two network namespaces of its own.
//
//   the server's machine   eth0 192.0.2.2    the default route   outside   198.51.100.0/24 (RFC 5737)
//                          wg0  10.64.0.2    a tunnel                      and the system's name server
//
// Make it before the server starts. Throws Unsupported where the kernel or the user's rights do not allow it.
class Internet {
 public:
  static constexpr const char* home_address = "192.0.2.2";
  static constexpr const char* tunnel = "wg0";
  static constexpr const char* tunnel_address = "10.64.0.2";
  static constexpr const char* name_server_address = "198.51.100.53";

  explicit Internet(Case& c);

  // Runs `work` outside: the sockets that it opens, and so the mocks that it makes, are there.
  void outside(const std::function<void()>& work) const;
  // A tracker on a public address of its own, which `name` resolves to and its links use.
  mocks::Tracker& tracker(const std::string& name);
  // A further public address, and `name` for it.
  mocks::Address host(const std::string& name);
  mocks::NameServer& names() { return *names_; }
  // Runs lines of ip(8) commands on the calling thread's side.
  void ip(const std::string& commands) const;
  void add_tunnel() const;
  // How many packets have left by the default route.
  std::int64_t packets_sent_directly() const;

 private:
  void use_own_name_server() const;

  std::string folder_;
  std::unique_ptr<mocks::Socket> outside_;  // a descriptor of that namespace
  std::unique_ptr<mocks::NameServer> names_;
  std::vector<std::unique_ptr<mocks::Tracker>> trackers_;
  int hosts_ = 0;
};

}  // namespace conform
