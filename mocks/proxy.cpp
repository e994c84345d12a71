#include "mocks/proxy.hpp"

#include <fmt/core.h>

#include "mocks/encodings.hpp"

namespace mocks {
namespace {

unsigned read_byte(const Socket& socket) { return static_cast<unsigned char>(socket.read(1)[0]); }
std::string read_counted(const Socket& socket) { return socket.read(read_byte(socket)); }

}  // namespace

Proxy::Proxy(Address address, std::string credentials)
    : address_(std::move(address)), credentials_(std::move(credentials)) {
  start();
}

void Proxy::start() {
  server_ = std::make_unique<TcpServer>(address_, [this](const Socket& client) {
    const std::string first = client.read(1);
    first == "\5" ? serve_socks(client) : serve_http(client, first);
  });
  address_.port = server_->port();
}

std::string Proxy::url(const std::string& scheme) const {
  return fmt::format("{}://{}{}{}:{}", scheme, credentials_, credentials_.empty() ? "" : "@", host(), address_.port);
}

void Proxy::know(const std::string& name, const std::string& address) {
  const std::lock_guard lock(mutex_);
  known_[name] = address;
}

Strings Proxy::targets() const {
  const std::lock_guard lock(mutex_);
  return targets_;
}

std::unique_ptr<Socket> Proxy::reach(const std::string& host, int port) {
  std::unique_lock lock(mutex_);
  targets_.push_back(fmt::format("{}:{}", host, port));
  const std::string octet = R"(\.(25[0-5]|2[0-4]\d|1?\d?\d))";
  if (!known_.contains(host) && regex_find(host, "^127(" + octet + "){3}$").empty()) return nullptr;
  const std::string address = known_.contains(host) ? known_.at(host) : host;
  lock.unlock();
  return Socket::connect(address, port, address_.host);
}

// RFC 1928, with the passwords of RFC 1929.
void Proxy::serve_socks(const Socket& client) {
  using namespace std::string_literals;
  const char method = credentials_.empty() ? 0 : 2;
  if (read_counted(client).find(method) == std::string::npos) return void(client.write("\5\xFF"));
  client.write("\5"s + method);
  if (!credentials_.empty()) {
    client.read(1);
    const std::string user = read_counted(client);
    if (user + ":" + read_counted(client) != credentials_) return void(client.write("\1\1"));
    client.write("\1\0"s);
  }
  const std::string request = client.read(4);
  std::string host;
  if (request == "\5\1\0\3"s) host = read_counted(client);
  for (int octet = 0; octet < 4 && request == "\5\1\0\1"s; ++octet) {
    host += fmt::format("{}{}", octet > 0 ? "." : "", read_byte(client));
  }
  if (host.empty()) return;
  const unsigned high = read_byte(client);
  const auto target = reach(host, static_cast<int>(high << 8 | read_byte(client)));
  client.write((target ? "\5\0"s : "\5\4"s) + "\0\1\0\0\0\0\0\0"s);
  if (target) client.relay(*target);
}

void Proxy::serve_http(const Socket& client, std::string head) {
  while (!head.ends_with("\r\n\r\n")) {
    const std::string next = client.read(1);
    if (next.empty() || head.size() > 16384) return;
    head += next;
  }
  const auto refuse = [&](const char* status) {
    client.write(fmt::format("HTTP/1.1 {}\r\nContent-Length: 0\r\n\r\n", status));
  };
  if (!credentials_.empty() && !contains(head, "Proxy-Authorization: Basic " + base64(credentials_) + "\r")) {
    return refuse("407 Proxy Authentication Required\r\nProxy-Authenticate: Basic realm=\"mock\"");
  }
  const Strings line = regex_find(head, R"(^(\w+) (?:http://)?([^/: ]+)(?::(\d{1,5}))?(\S*) HTTP/1\.\d\r\n)");
  const auto target = line.empty() ? nullptr : reach(line[2], line[3].empty() ? 80 : std::stoi(line[3]));
  if (!target) return refuse("502 Bad Gateway");
  if (line[1] == "CONNECT") {
    client.write("HTTP/1.1 200 OK\r\n\r\n");
  } else {
    // One request for each connection, since the next might be for another host.
    const std::string headers = regex_replace(head.substr(line[0].size()), "Proxy-[^\r]*\r\n", "");
    target->write(fmt::format("{} {} HTTP/1.1\r\nConnection: close\r\n{}", line[1], line[4], headers));
  }
  client.relay(*target);
}

}  // namespace mocks
