#pragma once

#include <map>
#include <mutex>

#include "mocks/tcp.hpp"
#include "mocks/text.hpp"

namespace mocks {

// A SOCKS5 and HTTP proxy on one port. It connects from its own address, so a mock behind it can tell who came through.
// It reaches only loopback addresses and the hosts that it was told of, and never looks a name up.
class Proxy {
 public:
  // With "user:password", that is demanded.
  explicit Proxy(Address address = {}, std::string credentials = "");

  // The scheme is socks5h, socks5 or http.
  std::string url(const std::string& scheme) const;
  const std::string& host() const { return address_.host; }
  void know(const std::string& name, const std::string& address);
  // Each HOST:PORT that it was asked for, as the client wrote it.
  Strings targets() const;

  // Connections are cut and refused between stop() and start(), which takes the same port again.
  void stop() { server_.reset(); }
  void start();

 private:
  void serve_socks(const Socket& client);
  void serve_http(const Socket& client, std::string head);
  std::unique_ptr<Socket> reach(const std::string& host, int port);

  Address address_;
  std::string credentials_;
  mutable std::mutex mutex_;
  std::map<std::string, std::string> known_;
  Strings targets_;
  std::unique_ptr<TcpServer> server_;  // last, so that its threads end first
};

}  // namespace mocks
