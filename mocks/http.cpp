#include "mocks/http.hpp"

#include <fmt/core.h>

#include <atomic>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <map>
#include <mutex>

namespace mocks {
namespace {

namespace beast_http = boost::beast::http;

bool covers(std::string_view pattern, std::string_view path) {
  return pattern.ends_with('*') ? path.starts_with(pattern.substr(0, pattern.size() - 1)) : pattern == path;
}

// `pending` carries what was read beyond one request over to the next.
std::optional<Request> read_request(const Socket& socket, std::string& pending) {
  beast_http::request_parser<beast_http::string_body> parser;
  parser.eager(true);
  parser.header_limit(1 << 20);
  parser.body_limit(256 << 20);
  for (bool starved = pending.empty(); !parser.is_done(); starved = true) {
    const std::string more = starved ? socket.read_some() : "";
    if (starved && more.empty()) return std::nullopt;
    pending += more;
    boost::beast::error_code error;
    pending.erase(0, parser.put(boost::asio::buffer(pending), error));
    if (error && error != beast_http::error::need_more) return std::nullopt;
  }
  auto& message = parser.get();
  Request request{.method = std::string(message.method_string()),
                  .target = std::string(message.target()),
                  .body = std::move(message.body()),
                  .peer = socket.peer().host,
                  .at = std::chrono::steady_clock::now()};
  const auto mark = request.target.find('?');
  request.path = url_decode(request.target.substr(0, mark));
  if (mark != std::string::npos) request.query = decode_form(request.target.substr(mark + 1));
  for (const auto& header : message) request.headers.emplace_back(header.name_string(), header.value());
  if (!message.keep_alive()) request.headers.emplace(request.headers.begin(), "Connection", "close");
  return request;
}

bool write_body(const Socket& socket, const Reply& reply, std::size_t size) {
  const bool trickles = reply.trickle.count() > 0;
  const std::size_t step = trickles ? reply.trickle_bytes : 1 << 20;
  for (std::size_t sent = 0; sent < size; sent += step) {
    std::string piece = reply.body.substr(std::min(sent, reply.body.size()), step);
    piece.resize(std::min(step, size - sent), '\n');
    if ((trickles && !socket.pause(reply.trickle)) || !socket.write(piece)) return false;
  }
  return true;
}

// Whether the connection can carry another request.
bool write_reply(const Socket& socket, const Request& request, const Reply& reply) {
  while (reply.gate && !reply.gate->is_open()) {
    if (!socket.pause(std::chrono::milliseconds(5))) return false;
  }
  if (reply.delay.count() > 0 && !socket.pause(reply.delay)) return false;
  if (reply.reset) socket.reset_on_close();
  if (reply.reset && !reply.cut) return false;

  const std::size_t size = std::max(reply.body.size(), reply.pad_to);
  const bool last = !reply.announce_length || request.header("Connection") == "close";
  const std::string reason(beast_http::obsolete_reason(beast_http::int_to_status(reply.status)));
  std::string head = fmt::format("HTTP/1.1 {} {}\r\n", reply.status, reason);
  for (const auto& [name, value] : reply.headers) head += name + ": " + value + "\r\n";
  if (reply.announce_length) head += fmt::format("Content-Length: {}\r\n", size);
  head += last ? "Connection: close\r\n\r\n" : "\r\n";
  const std::size_t to_send = request.method == "HEAD" ? 0 : std::min(size, reply.cut.value_or(size));
  return socket.write(head) && write_body(socket, reply, to_send) && !reply.cut && !last;
}

}  // namespace

struct HttpServer::State {
  struct Spoiler {
    std::string path;
    Fault fault;
    int times;
  };

  Address address;
  std::mutex mutex;
  std::map<std::string, std::shared_ptr<Handler>> handlers;
  std::vector<Spoiler> spoilers;
  std::vector<std::function<void(const Request&, Reply&)>> observers;
  std::vector<Request> requests;
  std::atomic<int> in_flight = 0;
  std::unique_ptr<TcpServer> listener;

  std::shared_ptr<Handler> handler_for(const std::string& path) const {
    if (handlers.contains(path)) return handlers.at(path);
    for (std::size_t size = path.size() + 1; size-- > 0;) {
      if (const auto found = handlers.find(path.substr(0, size) + "*"); found != handlers.end()) return found->second;
    }
    return nullptr;
  }

  Fault next_fault(const std::string& path) {
    for (Spoiler& spoiler : spoilers) {
      if (spoiler.times == 0 || !covers(spoiler.path, path)) continue;
      if (spoiler.times > 0) --spoiler.times;
      return spoiler.fault;
    }
    return nullptr;
  }

  Reply answer(const Request& request) {
    std::unique_lock lock(mutex);
    const std::size_t index = requests.size();
    requests.push_back(request);
    const auto handler = handler_for(request.path);
    const Fault fault = next_fault(request.path);
    const auto watching = observers;
    lock.unlock();
    Reply reply = typed("text/plain", "nothing here\n", 404);
    try {
      if (handler) reply = (*handler)(request);
      if (fault) fault(reply);
    } catch (const std::exception& error) {
      reply = typed("text/plain", std::string(error.what()) + "\n", 400);
    }
    for (const auto& observer : watching) observer(request, reply);
    lock.lock();
    requests[index].status = reply.status;
    return reply;
  }

  void converse(const Socket& socket) {
    std::string pending;
    while (const auto request = read_request(socket, pending)) {
      ++in_flight;
      const bool reusable = write_reply(socket, *request, answer(*request));
      --in_flight;
      if (!reusable) return;
    }
  }
};

HttpServer::HttpServer(const Address& address) : state_(std::make_unique<State>()) {
  state_->address = address;
  start();
  state_->address.port = state_->listener->port();
  state_->address.advertised = state_->listener->host();
}

HttpServer::~HttpServer() { stop(); }
void HttpServer::stop() { state_->listener.reset(); }

void HttpServer::start() {
  if (state_->listener) return;
  const auto converse = [state = state_.get()](const Socket& socket) { state->converse(socket); };
  state_->listener = std::make_unique<TcpServer>(state_->address, converse);
}

std::string HttpServer::url(const std::string& target) const {
  return fmt::format("http://{}:{}{}", host(), port(), target);
}

const std::string& HttpServer::host() const { return state_->address.advertised; }
int HttpServer::port() const { return state_->address.port; }
int HttpServer::in_flight() const { return state_->in_flight; }
int HttpServer::count(const std::string& path) const { return static_cast<int>(requests(path).size()); }

void HttpServer::on(const std::string& path, Handler handler) {
  const std::lock_guard lock(state_->mutex);
  state_->handlers[path] = std::make_shared<Handler>(std::move(handler));
}

void HttpServer::serve(const std::string& path, Reply reply) {
  on(path, [reply = std::move(reply)](const Request&) { return reply; });
}

void HttpServer::spoil(const std::string& path, Fault fault, int times) {
  const std::lock_guard lock(state_->mutex);
  state_->spoilers.push_back({path, std::move(fault), times});
}

void HttpServer::spoil(const std::string& path, const std::string& fault, int times) {
  spoil(path, parse_fault(fault), times);
}

Gate HttpServer::hold(const std::string& path) {
  Gate gate;
  spoil(path, [gate](Reply& reply) { reply.gate = gate; });
  return gate;
}

void HttpServer::heal(const std::string& path) {
  const std::lock_guard lock(state_->mutex);
  std::erase_if(state_->spoilers, [&](const State::Spoiler& spoiler) { return covers(path, spoiler.path); });
}

void HttpServer::observe(std::function<void(const Request&, Reply&)> observer) {
  const std::lock_guard lock(state_->mutex);
  state_->observers.push_back(std::move(observer));
}

std::vector<Request> HttpServer::requests(const std::string& path) const {
  const std::lock_guard lock(state_->mutex);
  std::vector<Request> found;
  for (const Request& request : state_->requests) {
    if (covers(path, request.path)) found.push_back(request);
  }
  return found;
}

}  // namespace mocks
