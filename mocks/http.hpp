#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <optional>

#include "mocks/dates.hpp"
#include "mocks/encodings.hpp"
#include "mocks/tcp.hpp"

namespace mocks {

struct Request {
  std::string method;
  std::string target;  // as sent
  std::string path;    // decoded, without the query
  Fields query;
  Fields headers;
  std::string body;
  std::string peer;  // the address it came from
  std::chrono::steady_clock::time_point at;
  int status = 0;  // of the reply chosen for it

  std::string header(std::string_view name) const { return field(headers, name); }
  std::string param(std::string_view name) const { return field(query, name); }
};

// Holds replies back until it is opened. Copies share one state.
class Gate {
 public:
  void open() const { *open_ = true; }
  bool is_open() const { return *open_; }

 private:
  std::shared_ptr<std::atomic<bool>> open_ = std::make_shared<std::atomic<bool>>(false);
};

// An answer, and what goes wrong while it is sent.
struct Reply {
  int status = 200;
  Fields headers;
  std::string body;
  std::optional<Gate> gate;              // nothing is sent until it opens
  std::chrono::milliseconds delay{0};    // before the first byte
  std::chrono::milliseconds trickle{0};  // before each piece of the body
  std::size_t trickle_bytes = 1;         // the size of such a piece
  std::optional<std::size_t> cut;        // close after this much of the body, having announced all of it
  bool reset = false;                    // a TCP reset in place of the answer, or at the cut
  std::size_t pad_to = 0;                // newlines are added to the body up to this size
  bool announce_length = true;           // otherwise the body ends when the connection does
};

Reply typed(const std::string& content_type, std::string body, int status = 200);
Reply redirect(const std::string& location, int status = 302);

// A change to the reply that would have been sent.
using Fault = std::function<void(Reply&)>;
// "status=503", "delay=MS", "trickle=MS", "cut=BYTES", "reset", "redirect=URL", "oversize=BYTES", "hang", "gzip" or
// "retry-after=SECONDS", or several with commas between. Throws std::runtime_error on anything else.
Fault parse_fault(const std::string& text);

// A scriptable HTTP/1.1 server that records every request. All methods are thread-safe. Handlers run on the
// connections' threads, at the same time: they should own what they use, or their owner must call stop() first.
class HttpServer {
 public:
  using Handler = std::function<Reply(const Request&)>;
  static constexpr int always = -1;

  explicit HttpServer(const Address& address = {});
  HttpServer(const HttpServer&) = delete;
  virtual ~HttpServer();

  std::string url(const std::string& target = "") const;
  const std::string& host() const;
  int port() const;

  // A path that ends in * stands for all that start with it; the longest wins. Other paths get 404.
  void on(const std::string& path, Handler handler);
  void serve(const std::string& path, Reply reply);
  // Spoils the next `times` replies for a path. Faults for one path take turns, in the order given.
  void spoil(const std::string& path, Fault fault, int times = always);
  void spoil(const std::string& path, const std::string& fault, int times = always);
  // Holds the replies for a path until the gate is opened.
  Gate hold(const std::string& path);
  void heal(const std::string& path);
  // Sees each reply last, and may change it.
  void observe(std::function<void(const Request&, Reply&)> observer);

  std::vector<Request> requests(const std::string& path = "*") const;
  int count(const std::string& path = "*") const;
  // Requests that have arrived and are not yet answered or abandoned.
  int in_flight() const;

  // Connections are refused between stop() and start(), which takes the same port again.
  void stop();
  void start();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace mocks
