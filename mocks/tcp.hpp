#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace mocks {

// Where a mock listens. The host "loopback" means every address of 127.0.0.0/8, and nothing else.
struct Address {
  std::string host = "127.0.0.1";
  int port = 0;            // 0 takes a free one
  std::string advertised;  // the host to put in links, when peers know this machine by another name

  // "HOST:PORT"; throws std::runtime_error otherwise.
  static Address parse(const std::string& text);
};

// A blocking IPv4 connection.
class Socket {
 public:
  explicit Socket(int descriptor) : descriptor_(descriptor) {}
  Socket(const Socket&) = delete;
  ~Socket();

  // Null when nothing accepts. `from` is the source address, if it matters.
  static std::unique_ptr<Socket> connect(const std::string& host, int port, const std::string& from = "");

  // What has arrived, up to `most` bytes; "" once the peer has closed.
  std::string read_some(std::size_t most = 65536) const;
  // Fewer than `count` bytes only when the peer has closed.
  std::string read(std::size_t count) const;
  bool write(std::string_view bytes) const;
  // Waits, and returns false as soon as the peer hangs up.
  bool pause(std::chrono::milliseconds duration) const;
  // Copies both ways until either side closes.
  void relay(const Socket& other) const;
  // Makes the close a TCP reset.
  void reset_on_close() const;
  // Wakes whoever is blocked on this socket.
  void shut_down() const;
  Address peer() const;
  Address local() const;
  int descriptor() const { return descriptor_; }

 private:
  int descriptor_;
};

// Serves each connection on a thread of its own. Destroying it cuts them all and waits for the threads.
class TcpServer {
 public:
  // Throws std::runtime_error when the address cannot be bound.
  TcpServer(const Address& address, std::function<void(Socket&)> serve);
  TcpServer(const TcpServer&) = delete;
  ~TcpServer();

  // The host to put in links.
  const std::string& host() const;
  int port() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace mocks
