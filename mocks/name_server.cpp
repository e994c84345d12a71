#include "mocks/name_server.hpp"

#include <arpa/inet.h>

#include <array>

namespace mocks {

NameServer::NameServer(const std::string& host) : socket_(::socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0)) {
  const sockaddr_in own{.sin_family = AF_INET, .sin_port = htons(53), .sin_addr = {inet_addr(host.c_str())}};
  if (bind(socket_.descriptor(), reinterpret_cast<const sockaddr*>(&own), sizeof own) != 0) {
    throw std::runtime_error("cannot listen on " + host + ":53");
  }
  thread_ = std::jthread([this] {
    std::array<char, 1500> packet{};
    sockaddr_in peer{};
    auto* address = reinterpret_cast<sockaddr*>(&peer);
    socklen_t length = sizeof peer;
    for (ssize_t size = 0;
         (size = recvfrom(socket_.descriptor(), packet.data(), packet.size(), 0, address, &length)) > 0;) {
      const std::string reply = answer(std::string(packet.data(), size), inet_ntoa(peer.sin_addr));
      sendto(socket_.descriptor(), reply.data(), reply.size(), 0, address, length);
    }
  });
}

void NameServer::know(const std::string& name, const std::string& address) {
  const std::lock_guard lock(mutex_);
  known_[name] = address;
}

std::vector<NameServer::Question> NameServer::questions() const {
  const std::lock_guard lock(mutex_);
  return questions_;
}

// RFC 1035, section 4.1.
std::string NameServer::answer(const std::string& packet, const std::string& peer) {
  using namespace std::string_literals;
  constexpr std::size_t header_size = 12;
  Strings labels;
  std::size_t at = header_size;
  for (; at < packet.size() && packet[at] > 0; at += packet[at] + 1) {
    labels.push_back(packet.substr(at + 1, packet[at]));
  }
  if (at + 5 > packet.size()) return "";
  const std::string name = lower(join(labels, "."));

  const std::lock_guard lock(mutex_);
  questions_.push_back({name, peer});
  const bool has_record = known_.contains(name) && packet.substr(at + 1, 2) == "\0\1"s;
  std::string reply = packet.substr(0, 2) + (known_.contains(name) ? "\x85\x80" : "\x85\x83") + "\0\1\0"s +
                      (has_record ? "\1"s : "\0"s) + "\0\0\0\0"s + packet.substr(header_size, at + 5 - header_size);
  if (!has_record) return reply;
  const in_addr_t address = inet_addr(known_.at(name).c_str());
  return reply + "\xC0\x0C\0\1\0\1\0\0\0\0\0\4"s + std::string(reinterpret_cast<const char*>(&address), sizeof address);
}

}  // namespace mocks
