#include "http/server.hpp"

#include <sys/resource.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <list>

#include "base/time.hpp"
#include "base/url.hpp"
#include "runtime/log.hpp"

namespace weir::http {

namespace asio = boost::asio;
namespace wire = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;
using Socket = asio::basic_stream_socket<tcp, asio::io_context::executor_type>;

class Session;

struct Server::State {
  const Router& router;
  Tasks& tasks;
  int connections = 0;
  std::size_t body_bytes = 0;     // of the large requests that are being read or handled
  std::list<Session*> receiving;  // the longest waiting first
  int running_handlers = 0;
  int answers_owed = 0;
  asio::io_context io{1};
  tcp::acceptor acceptor{io};
  asio::steady_timer accept_pause{io};
  asio::signal_set signals{io, SIGTERM, SIGINT};
};

namespace {

constexpr std::size_t most_header_bytes = 32 << 10;
constexpr std::size_t most_body_bytes = 16 << 20;
constexpr std::size_t small_body_bytes = 16 << 10;
constexpr std::size_t most_body_bytes_in_all = 64 << 20;
constexpr int most_running_handlers = 512;
constexpr Seconds time_to_receive = 60s;  // for an idle wait and the whole request
constexpr Seconds time_to_send = 300s;
constexpr Seconds time_to_drain = 5s;

// Half of the file descriptors stay free for the database and the fetches.
int most_connections() {
  rlimit files{};
  ::getrlimit(RLIMIT_NOFILE, &files);
  return static_cast<int>(std::min<rlim_t>(4096, files.rlim_cur / 2));
}

template <class Work>
auto guarded(const Work& work, const Request& request) -> decltype(work(request)) {
  try {
    return work(request);
  } catch (const std::exception& fault) {
    log::error("internal error in {} {}: {}", request.method, request.path, fault.what());
    return refuse(500, "internal error");
  }
}

}  // namespace

// One connection. It lives for as long as one of its operations is pending.
class Session : public std::enable_shared_from_this<Session> {
 public:
  Session(Server::State& server, Socket socket) : server_(server), socket_(std::move(socket)), timer_(server.io) {
    error_code ignored;
    peer_ = socket_.remote_endpoint(ignored).address().to_string();
    std::ignore = socket_.set_option(tcp::no_delay(true), ignored);
    ++server_.connections;
  }
  Session(const Session&) = delete;
  ~Session() {
    stop_receiving();
    release_body();
    --server_.connections;
  }

  // Gives up a connection whose request has not arrived.
  void evict() {
    stop_receiving();
    error_code ignored;
    std::ignore = socket_.close(ignored);
  }

  void receive() {
    parser_.emplace();
    parser_->header_limit(most_header_bytes);
    parser_->body_limit(most_body_bytes);
    is_head_ = keep_alive_ = false;
    place_ = server_.receiving.insert(server_.receiving.end(), this);
    close_after(time_to_receive);
    wire::async_read_header(socket_, buffer_, *parser_, then(&Session::receive_body));
  }

 private:
  std::function<void(error_code, std::size_t)> then(void (Session::*step)()) {
    return [self = shared_from_this(), step](error_code error, std::size_t) {
      error ? self->refuse_unreadable(error) : (*self.*step)();
    };
  }

  void stop_receiving() {
    if (place_) server_.receiving.erase(*std::exchange(place_, std::nullopt));
  }

  void release_body() { server_.body_bytes -= std::exchange(body_bytes_, 0); }

  void close_after(Seconds time) {
    timer_.expires_after(time);
    timer_.async_wait([weak = weak_from_this()](error_code error) {
      if (const auto self = weak.lock(); self && !error) std::ignore = self->socket_.close(error);
    });
  }

  void refuse_unreadable(error_code error) {
    const bool is_gone =
        error == wire::error::end_of_stream || error.category() != make_error_code(wire::error{}).category();
    if (is_gone) return;
    if (error == wire::error::body_limit) return answer_early(refuse(413, "the request body is larger than 16 MiB"));
    if (error == wire::error::header_limit) {
      return answer_early(refuse(431, "the request headers are larger than 32 KiB"));
    }
    answer_early(refuse(400, "the request is not valid HTTP"));
  }

  void receive_body() {
    if (parser_->is_done()) return dispatch();
    const std::size_t size = parser_->content_length().value_or(parser_->get().body().size());
    if (auto refusal = size > small_body_bytes ? make_room(size) : std::nullopt)
      return answer_early(*std::move(refusal));
    if (iequals(parser_->get()[wire::field::expect], "100-continue")) {
      parser_->get().erase(wire::field::expect);
      error_code ignored;
      std::ignore = socket_.non_blocking(true, ignored);
      socket_.write_some(asio::buffer(std::string_view("HTTP/1.1 100 Continue\r\n\r\n")), ignored);
    }
    wire::async_read_some(socket_, buffer_, *parser_, then(&Session::receive_body));
  }

  // A large body is read only once the endpoint has admitted the caller.
  std::optional<Response> make_room(std::size_t size) {
    if (body_bytes_ == 0) {
      Request head = read_head();
      const Endpoint& endpoint = server_.router.route(head);
      if (!endpoint.admit) return refuse(413, "this route takes a body of 16 KiB at most");
      if (auto refusal = guarded(endpoint.admit, head)) return refusal;
      buffer_.reserve(64 << 10);  // or each read would be of a few hundred bytes
    }
    server_.body_bytes += size - std::exchange(body_bytes_, size);
    if (server_.body_bytes > most_body_bytes_in_all) return refuse(503, "too many large requests at once");
    return std::nullopt;
  }

  void answer_early(Response response) {
    ++server_.answers_owed;
    keep_alive_ = false;
    send(std::move(response));
  }

  Request read_head() {
    auto& message = parser_->get();
    is_head_ = message.method() == wire::verb::head;
    takes_chunks_ = message.version() == 11;
    keep_alive_ = message.keep_alive() && takes_chunks_;
    const std::string_view target = message.target();
    Request request{.method = is_head_ ? std::string("GET") : std::string(message.method_string()),
                    .path = std::string(target.substr(0, target.find('?'))),
                    .peer = peer_};
    if (request.path.size() < target.size()) request.query = decode_query(target.substr(request.path.size() + 1));
    for (const auto& field : message) request.headers.emplace_back(field.name_string(), field.value());
    return request;
  }

  void dispatch() {
    stop_receiving();
    ++server_.answers_owed;
    Request request = read_head();
    request.body = std::move(parser_->get().body());
    const Endpoint& endpoint = server_.router.route(request);
    if (auto response = endpoint.quick ? guarded(endpoint.quick, request) : std::nullopt) {
      return send(*std::move(response));
    }
    if (server_.running_handlers >= most_running_handlers) return send(refuse(503, "too many requests at once"));
    timer_.cancel();
    in_background([&endpoint, request = std::move(request)] { return guarded(endpoint.handler, request); },
                  &Session::send);
  }

  template <class Work, class Value>
  void in_background(Work work, void (Session::*step)(Value)) {
    ++server_.running_handlers;
    server_.tasks.spawn([self = shared_from_this(), work = std::move(work), step]() mutable {
      auto& io = self->server_.io;  // the session must end on the I/O thread, so this one gives its share away
      Value value = work();
      asio::post(io, [self = std::move(self), value = std::move(value), step]() mutable {
        --self->server_.running_handlers;
        (*self.*step)(std::move(value));
      });
    });
  }

  void send(Response response) {
    stop_receiving();
    parser_.reset();
    if (body_bytes_ > 0) buffer_.shrink_to_fit();
    release_body();
    const std::string_view reason = wire::obsolete_reason(wire::int_to_status(response.status));
    const std::size_t size = response.body ? response.body->size() : 0;
    head_ = fmt::format("HTTP/1.1 {} {}\r\nX-Content-Type-Options: nosniff\r\n", response.status, reason);
    if (response.status != 204 && !response.next_piece) head_ += fmt::format("Content-Length: {}\r\n", size);
    if (response.next_piece && takes_chunks_) head_ += "Transfer-Encoding: chunked\r\n";
    if (!keep_alive_) head_ += "Connection: close\r\n";
    for (auto& [name, value] : response.headers) {
      std::erase_if(value, [](unsigned char c) { return c < ' '; });
      head_.append(name).append(": ").append(value).append("\r\n");
    }
    head_ += "\r\n";
    close_after(time_to_send);
    if (!is_head_) next_piece_ = std::move(response.next_piece);
    write(is_head_ ? nullptr : std::move(response.body));
  }

  // Sends what is left of the head, and then the body or a piece of it.
  void write(std::shared_ptr<const std::string> owner) {
    const std::string_view body = owner ? std::string_view(*owner) : "";
    const bool is_chunk = next_piece_ && takes_chunks_;
    if (is_chunk) head_ += fmt::format("{:x}\r\n", body.size());
    if (body.empty()) next_piece_ = nullptr;
    const std::array<asio::const_buffer, 3> buffers{asio::buffer(head_), asio::buffer(body),
                                                    asio::buffer("\r\n", is_chunk ? 2 : 0)};
    // The default condition would write 64 KiB at a time.
    const auto all_at_once = [](error_code error, std::size_t) {
      return error ? 0 : std::numeric_limits<std::size_t>::max();
    };
    asio::async_write(socket_, buffers, all_at_once,
                      [self = shared_from_this(), owner = std::move(owner)](error_code error, std::size_t) {
                        if (!error && self->next_piece_) {
                          return self->in_background([&next = self->next_piece_] { return next(); },
                                                     &Session::send_piece);
                        }
                        --self->server_.answers_owed;
                        if (!error) self->keep_alive_ ? self->receive() : self->close();
                      });
  }

  // After a failure the connection ends without the last chunk, so the caller knows that the answer is not whole.
  void send_piece(Result<std::string> piece) {
    head_.clear();
    if (piece) return write(std::make_shared<const std::string>(*std::move(piece)));
    log::error("an answer broke off: {}", piece.error().message);
    --server_.answers_owed;
  }

  void close() {
    error_code ignored;
    std::ignore = socket_.shutdown(Socket::shutdown_send, ignored);
    close_after(time_to_drain);
    drain();
  }

  // Closing with unread input would reset the connection, and the caller might never see the answer.
  void drain() {
    buffer_.clear();
    socket_.async_read_some(buffer_.prepare(16 << 10), then(&Session::drain));
  }

  Server::State& server_;
  Socket socket_;
  asio::steady_timer timer_;
  boost::beast::flat_buffer buffer_;
  std::optional<wire::request_parser<wire::string_body>> parser_;
  std::optional<std::list<Session*>::iterator> place_;  // among those that are receiving
  std::size_t body_bytes_ = 0;                          // its share of the sum
  std::string peer_;
  std::string head_;
  bool is_head_ = false;
  bool keep_alive_ = false;
  bool takes_chunks_ = false;
  std::function<Result<std::string>()> next_piece_;  // of the answer that is being sent
};

namespace {

void accept_connections(Server::State& server) {
  server.acceptor.async_accept(server.io, [&server](error_code error, Socket socket) {
    if (!server.acceptor.is_open()) return;
    if (error) {  // out of file descriptors, most likely
      server.accept_pause.expires_after(100ms);
      return server.accept_pause.async_wait([&server](error_code) { accept_connections(server); });
    }
    // Idle and slow callers must not be able to keep the others out.
    static const int most = most_connections();
    const bool is_full = server.connections >= most, can_evict = !server.receiving.empty();
    if (is_full && can_evict) server.receiving.front()->evict();
    if (!is_full || can_evict) std::make_shared<Session>(server, std::move(socket))->receive();
    accept_connections(server);
  });
}

}  // namespace

Server::Server(const Router& router, Tasks& tasks) : state_(new State{router, tasks}) {}
Server::~Server() = default;

Result<std::string> Server::listen(const std::string& host, int port) {
  try {
    const tcp::endpoint wanted =
        *tcp::resolver(state_->io).resolve(host, std::to_string(port), tcp::resolver::passive).begin();
    state_->acceptor = tcp::acceptor(state_->io, wanted);
  } catch (const boost::system::system_error& fault) {
    return fail(Errc::failed, "cannot listen on {}:{}: {}", host, port, fault.code().message());
  }
  const tcp::endpoint bound = state_->acceptor.local_endpoint();
  return Url{.scheme = "http", .host = bound.address().to_string(), .port = bound.port()}.origin();
}

void Server::run(const std::function<void()>& on_stop) {
  accept_connections(*state_);
  state_->signals.async_wait([this](error_code, int) { state_->io.stop(); });
  state_->io.run();

  state_->acceptor.close();
  on_stop();
  state_->io.restart();
  const auto keep_running = asio::make_work_guard(state_->io);
  const auto end = std::chrono::steady_clock::now() + time_to_drain;
  while (state_->answers_owed > 0 && state_->io.run_one_until(end) > 0) {
  }
}

}  // namespace weir::http
