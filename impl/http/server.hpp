#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/error.hpp"
#include "http/router.hpp"
#include "runtime/tasks.hpp"

namespace weir::http {

// HTTP/1.1 with one I/O thread. Handlers run on `tasks`, which must finish before the server is destroyed.
class Server {
 public:
  Server(const Router& router, Tasks& tasks);
  ~Server();

  // Returns the address as a URL, with the port that was chosen if 0 was asked for.
  Result<std::string> listen(const std::string& host, int port);
  // Serves on the calling thread until SIGTERM or SIGINT. Then it calls `on_stop`, which should make blocked handlers
  // return, and sends the answers that are still owed.
  void run(const std::function<void()>& on_stop);

  struct State;

 private:
  std::unique_ptr<State> state_;
};

}  // namespace weir::http
