#include "mocks/tcp.hpp"

#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <condition_variable>
#include <cstring>
#include <mutex>
#include <set>
#include <thread>

#include "mocks/text.hpp"

namespace mocks {
namespace {

// Calls bind or connect with a host name or address.
bool attach(int (*action)(int, const sockaddr*, socklen_t), const Socket& socket, const std::string& host, int port) {
  const addrinfo hints{.ai_family = AF_INET, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  errno = EADDRNOTAVAIL;
  if (getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &found) != 0) return false;
  const bool done = action(socket.descriptor(), found->ai_addr, found->ai_addrlen) == 0;
  freeaddrinfo(found);
  return done;
}

Address address_of(int (*query)(int, sockaddr*, socklen_t*), int descriptor) {
  sockaddr_in address{};
  socklen_t size = sizeof address;
  query(descriptor, reinterpret_cast<sockaddr*>(&address), &size);
  std::array<char, INET_ADDRSTRLEN> host{};
  return {inet_ntop(AF_INET, &address.sin_addr, host.data(), host.size()), ntohs(address.sin_port)};
}

void switch_on(const Socket& socket, int level, int option) {
  const int on = 1;
  setsockopt(socket.descriptor(), level, option, &on, sizeof on);
}

int new_descriptor() { return ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0); }

}  // namespace

Address Address::parse(const std::string& text) {
  const Strings parts = regex_find(text, R"(^([^:]+):(\d{1,5})$)");
  if (parts.empty() || std::stoi(parts[2]) > 65535) throw std::runtime_error("not HOST:PORT: " + text);
  return {parts[1], std::stoi(parts[2])};
}

Socket::~Socket() { close(descriptor_); }

std::unique_ptr<Socket> Socket::connect(const std::string& host, int port, const std::string& from) {
  auto socket = std::make_unique<Socket>(new_descriptor());
  if (!from.empty() && !attach(::bind, *socket, from, 0)) return nullptr;
  return attach(::connect, *socket, host, port) ? std::move(socket) : nullptr;
}

std::string Socket::read_some(std::size_t most) const {
  std::string bytes(most, '\0');
  bytes.resize(std::max<ssize_t>(recv(descriptor_, bytes.data(), most, 0), 0));
  return bytes;
}

std::string Socket::read(std::size_t count) const {
  std::string bytes(count, '\0');
  if (count > 0) bytes.resize(std::max<ssize_t>(recv(descriptor_, bytes.data(), count, MSG_WAITALL), 0));
  return bytes;
}

bool Socket::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t sent = send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent <= 0) return false;
    bytes.remove_prefix(sent);
  }
  return true;
}

bool Socket::pause(std::chrono::milliseconds duration) const {
  pollfd hang_up{descriptor_, POLLRDHUP, 0};
  return poll(&hang_up, 1, static_cast<int>(duration.count())) == 0;
}

void Socket::relay(const Socket& other) const {
  std::array<pollfd, 2> ends{{{descriptor_, POLLIN, 0}, {other.descriptor_, POLLIN, 0}}};
  while (poll(ends.data(), ends.size(), -1) > 0) {
    const bool outward = ends[0].revents != 0;
    const std::string bytes = (outward ? *this : other).read_some();
    if (bytes.empty() || !(outward ? other : *this).write(bytes)) return;
  }
}

void Socket::reset_on_close() const {
  const linger at_once{1, 0};
  setsockopt(descriptor_, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
}

void Socket::shut_down() const { shutdown(descriptor_, SHUT_RDWR); }
Address Socket::peer() const { return address_of(getpeername, descriptor_); }
Address Socket::local() const { return address_of(getsockname, descriptor_); }

struct TcpServer::State {
  Socket listener{new_descriptor()};
  std::function<void(Socket&)> serve;
  std::string host;
  std::thread acceptor;
  std::mutex mutex;
  std::condition_variable closed;
  std::set<Socket*> connections;

  static void accept_all(const std::shared_ptr<State>& state) {
    while (true) {
      const int descriptor = accept4(state->listener.descriptor(), nullptr, nullptr, SOCK_CLOEXEC);
      if (descriptor < 0 && errno == EINVAL) return;
      if (descriptor < 0) continue;
      auto socket = std::make_unique<Socket>(descriptor);
      switch_on(*socket, IPPROTO_TCP, TCP_NODELAY);
      const std::lock_guard lock(state->mutex);
      state->connections.insert(socket.get());
      std::thread([state, socket = std::move(socket)] {
        state->serve(*socket);
        const std::lock_guard done(state->mutex);
        state->connections.erase(socket.get());
        state->closed.notify_all();
      }).detach();
    }
  }
};

TcpServer::TcpServer(const Address& address, std::function<void(Socket&)> serve) : state_(std::make_shared<State>()) {
  const Socket& listener = state_->listener;
  const bool all_loopback = address.host == "loopback";
  switch_on(listener, SOL_SOCKET, SO_REUSEADDR);
  const bool confined = !all_loopback || setsockopt(listener.descriptor(), SOL_SOCKET, SO_BINDTODEVICE, "lo", 2) == 0;
  if (!confined || !attach(::bind, listener, all_loopback ? "0.0.0.0" : address.host, address.port) ||
      listen(listener.descriptor(), SOMAXCONN) != 0) {
    const std::string reason = std::strerror(errno);
    throw std::runtime_error("cannot listen on " + address.host + ":" + std::to_string(address.port) + ": " + reason);
  }
  state_->host = all_loopback || address.host == "0.0.0.0" ? "127.0.0.1" : address.host;
  if (!address.advertised.empty()) state_->host = address.advertised;
  state_->serve = std::move(serve);
  state_->acceptor = std::thread(State::accept_all, state_);
}

TcpServer::~TcpServer() {
  state_->listener.shut_down();
  state_->acceptor.join();
  std::unique_lock lock(state_->mutex);
  for (const Socket* connection : state_->connections) connection->shut_down();
  state_->closed.wait(lock, [&] { return state_->connections.empty(); });
}

const std::string& TcpServer::host() const { return state_->host; }
int TcpServer::port() const { return state_->listener.local().port; }

}  // namespace mocks
