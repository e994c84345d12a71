#pragma once

#include <map>
#include <mutex>
#include <thread>

#include "mocks/tcp.hpp"
#include "mocks/text.hpp"

namespace mocks {

// Answers DNS questions over UDP from a table of IPv4 addresses, and records who asked.
class NameServer {
 public:
  struct Question {
    std::string name;
    std::string peer;
  };

  // Throws std::runtime_error when port 53 of that address cannot be bound.
  explicit NameServer(const std::string& host);
  ~NameServer() { socket_.shut_down(); }

  void know(const std::string& name, const std::string& address);
  std::vector<Question> questions() const;

 private:
  std::string answer(const std::string& packet, const std::string& peer);

  Socket socket_;
  mutable std::mutex mutex_;
  std::map<std::string, std::string> known_;
  std::vector<Question> questions_;
  std::jthread thread_;
};

}  // namespace mocks
