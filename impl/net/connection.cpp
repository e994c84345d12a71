#include "net/connection.hpp"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <netdb.h>
#include <unistd.h>

#include <array>
#include <memory>

#include "net/interface.hpp"
#include "net/local_address.hpp"

namespace weir::net {
namespace {

using CurlList = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;
using CurlForm = std::unique_ptr<curl_mime, decltype(&curl_mime_free)>;
constexpr std::size_t most_header_bytes = 256 << 10;

// What libcurl's callbacks share.
struct Transfer {
  const Hop& hop;
  CURL* easy;
  Response response;
  bool is_streaming = false;
  std::size_t header_bytes = 0;
  std::string refusal;  // why a callback ended the transfer
};

template <class T>
T transfer_info(CURL* easy, CURLINFO what) {
  T value{};
  curl_easy_getinfo(easy, what, &value);
  return value;
}

std::string refuse_local(const std::string& host) {
  return fmt::format("leads to the local address {}, which a public source may not; see allow_private_hosts", host);
}

curl_socket_t open_socket(void* context, curlsocktype /*purpose*/, curl_sockaddr* address) {
  auto& transfer = *static_cast<Transfer*>(context);
  const Route& route = transfer.hop.request.route;
  std::array<char, NI_MAXHOST> peer{};
  getnameinfo(&address->addr, address->addrlen, peer.data(), peer.size(), nullptr, 0, NI_NUMERICHOST);
  if (transfer.hop.public_only && route.proxy.empty() && is_local_host(peer.data())) {
    transfer.refusal = refuse_local(peer.data());
    return CURL_SOCKET_BAD;
  }
  const int socket = ::socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
  // CURLOPT_INTERFACE would settle for the interface's source address when it cannot bind to the device.
  if (socket < 0 || route.interface.empty() || bind_to_interface(socket, route.interface)) return socket;
  transfer.refusal = fmt::format("cannot be reached: no socket can be bound to interface {}", route.interface);
  ::close(socket);
  return CURL_SOCKET_BAD;
}

std::size_t keep_header(char* data, std::size_t /*one*/, std::size_t size, void* context) {
  auto& transfer = *static_cast<Transfer*>(context);
  const std::string_view line(data, size);
  transfer.refusal.clear();  // another address of the host was acceptable
  transfer.header_bytes += size;
  if (transfer.header_bytes > most_header_bytes) {
    transfer.refusal = fmt::format("sent more than {} bytes of headers", most_header_bytes);
    return 0;
  }
  if (line.starts_with("HTTP/")) {
    transfer.response.headers.clear();
  } else if (const auto colon = line.find(':'); colon != std::string_view::npos) {
    transfer.response.headers.emplace_back(line.substr(0, colon), trim(line.substr(colon + 1)));
  }
  return size;
}

int status_of(const Transfer& transfer) {
  if (transfer.hop.url.is_http()) return static_cast<int>(transfer_info<long>(transfer.easy, CURLINFO_RESPONSE_CODE));
  return transfer.hop.request.resume_from > 0 ? 206 : 200;
}

Fields headers_of_ftp(const Transfer& transfer) {
  const auto from = transfer.hop.request.resume_from;
  const auto left = transfer_info<curl_off_t>(transfer.easy, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T);
  return {{"Content-Length", std::to_string(left)},
          {"Content-Range", fmt::format("bytes {}-{}/{}", from, from + left - 1, from + left)},
          {"Last-Modified", std::to_string(transfer_info<curl_off_t>(transfer.easy, CURLINFO_FILETIME_T))}};
}

Result<> stream(Transfer& transfer, std::string_view bytes) {
  if (!std::exchange(transfer.is_streaming, true)) {
    if (!transfer.hop.url.is_http()) transfer.response.headers = headers_of_ftp(transfer);
    TRY(transfer.hop.request.sink->begin(transfer.response));
  }
  return transfer.hop.request.sink->write(bytes);
}

std::size_t keep_body(char* data, std::size_t /*one*/, std::size_t size, void* context) {
  auto& transfer = *static_cast<Transfer*>(context);
  transfer.response.status = status_of(transfer);
  if (transfer.hop.request.sink != nullptr && transfer.response.ok()) {
    const auto streamed = stream(transfer, {data, size});
    if (!streamed) transfer.refusal = streamed.error().message;
    return streamed ? size : 0;
  }
  if (transfer.response.body.size() + size > transfer.hop.request.max_bytes) {
    transfer.refusal = fmt::format("is larger than {} bytes", transfer.hop.request.max_bytes);
    return 0;
  }
  if (transfer.response.body.empty()) {
    constexpr curl_off_t most_on_trust = 1 << 20;
    const auto stated = transfer_info<curl_off_t>(transfer.easy, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T);
    transfer.response.body.reserve(std::clamp<curl_off_t>(stated, 0, most_on_trust));
  }
  transfer.response.body.append(data, size);
  return size;
}

void append(CurlList& list, const std::string& line) { list.reset(curl_slist_append(list.release(), line.c_str())); }

CurlList header_list(const Fields& headers) {
  CurlList list(nullptr, curl_slist_free_all);
  append(list, "Expect:");
  for (const auto& [name, value] : headers) append(list, one_line(name + ": " + value));
  return list;
}

// libcurl's own look-ups cannot be bound to a device, so it is handed the answer.
Result<CurlList> pin_addresses(const Hop& hop, const std::optional<Url>& proxy, std::stop_token stop) {
  CurlList list(nullptr, curl_slist_free_all);
  const Route& route = hop.request.route;
  const std::string& host = proxy ? proxy->host : hop.url.host;
  if (route.interface.empty()) return list;
  TRY(check_interface(route.interface));
  if (in_addr literal{}; host.find(':') != std::string::npos || ::inet_pton(AF_INET, host.c_str(), &literal) == 1) {
    return list;
  }
  Strings addresses = TRY(resolve_through(route, host, hop.time_left, stop));
  for (auto& address : addresses) {
    if (address.find(':') != std::string::npos) address = '[' + address + ']';
  }
  // "*" also covers the forms of the name that libcurl derives, such as its punycode.
  const int port = proxy ? (proxy->port != 0 ? proxy->port : 1080) : hop.url.port;
  append(list, fmt::format("*:{}:{}", port, join(addresses, ",")));
  return list;
}

void set_route(CURL* easy, const std::optional<Url>& proxy) {
  std::string address = proxy ? proxy->text : "";
  if (address.starts_with("socks5:")) address.insert(6, "h");
  // Left unset, these two would be taken from the environment.
  curl_easy_setopt(easy, CURLOPT_PROXY, address.c_str());
  curl_easy_setopt(easy, CURLOPT_NOPROXY, "");
  if (proxy) curl_easy_setopt(easy, CURLOPT_PROXYPORT, static_cast<long>(proxy->port));
}

CurlForm set_body(CURL* easy, const Request& request) {
  CurlForm form(request.parts.empty() ? nullptr : curl_mime_init(easy), curl_mime_free);
  for (const FormPart& source : request.parts) {
    curl_mimepart* part = curl_mime_addpart(form.get());
    curl_mime_name(part, source.name.c_str());
    curl_mime_data(part, source.value.data(), source.value.size());
    if (!source.file_name.empty()) curl_mime_filename(part, source.file_name.c_str());
  }
  if (form) curl_easy_setopt(easy, CURLOPT_MIMEPOST, form.get());
  if (request.body) {
    curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body->size()));
    curl_easy_setopt(easy, CURLOPT_POSTFIELDS, request.body->data());
    if (!request.method.empty()) curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, request.method.c_str());
  }
  // When a reused connection dies unanswered, libcurl silently sends the request again.
  if (request.is_post()) curl_easy_setopt(easy, CURLOPT_FRESH_CONNECT, 1L);
  if (request.is_post()) curl_easy_setopt(easy, CURLOPT_FORBID_REUSE, 1L);
  return form;
}

void set_streaming(CURL* easy, const Hop& hop) {
  const auto patience = static_cast<long>(std::chrono::ceil<Seconds>(hop.request.deadline).count());
  curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT, patience);
  curl_easy_setopt(easy, CURLOPT_LOW_SPEED_TIME, patience);
  curl_easy_setopt(easy, CURLOPT_LOW_SPEED_LIMIT, 1024L);
  // A range, unlike CURLOPT_RESUME_FROM, lets an HTTP server answer with the whole file.
  if (hop.request.resume_from > 0) {
    curl_easy_setopt(easy, CURLOPT_RANGE, fmt::format("{}-", hop.request.resume_from).c_str());
  }
  if (hop.url.is_http()) return;
  curl_easy_setopt(easy, CURLOPT_FILETIME, 1L);
  curl_easy_setopt(easy, CURLOPT_HTTPPROXYTUNNEL, 1L);
  const char* home = std::getenv("HOME");
  curl_easy_setopt(easy, CURLOPT_SSH_KNOWNHOSTS,
                   fmt::format("{}/.ssh/known_hosts", home != nullptr ? home : "").c_str());
}

void set_transfer(CURL* easy, Transfer& transfer) {
  curl_easy_setopt(easy, CURLOPT_URL, transfer.hop.url.text.c_str());
  curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, transfer.hop.url.scheme.c_str());
  curl_easy_setopt(easy, CURLOPT_USERAGENT, "Weir/" WEIR_VERSION);
  curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(easy, CURLOPT_BUFFERSIZE, 128L << 10);
  if (transfer.hop.request.sink != nullptr) {
    set_streaming(easy, transfer.hop);
  } else {
    curl_easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS, static_cast<long>(std::max(transfer.hop.time_left, 1ms).count()));
  }
  curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, open_socket);
  curl_easy_setopt(easy, CURLOPT_OPENSOCKETDATA, &transfer);
  curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, keep_header);
  curl_easy_setopt(easy, CURLOPT_HEADERDATA, &transfer);
  curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, keep_body);
  curl_easy_setopt(easy, CURLOPT_WRITEDATA, &transfer);
}

}  // namespace

Connection::Connection(Trust& trust) : trust_(trust) {
  [[maybe_unused]] static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  multi_ = curl_multi_init();
  curl_multi_setopt(multi_, CURLMOPT_MAXCONNECTS, 1L);
  easy_ = curl_easy_init();
}

Connection::~Connection() {
  curl_easy_cleanup(easy_);
  curl_multi_cleanup(multi_);
}

int Connection::perform(std::stop_token stop) {
  const std::stop_callback interrupt(stop, [this] { curl_multi_wakeup(multi_); });
  curl_multi_add_handle(multi_, easy_);
  int running = 0;
  while (!stop.stop_requested() && curl_multi_perform(multi_, &running) == CURLM_OK && running > 0) {
    curl_multi_poll(multi_, nullptr, 0, 1000, nullptr);
  }
  const CURLMsg* done = curl_multi_info_read(multi_, &running);
  const CURLcode code = done != nullptr ? done->data.result : CURLE_ABORTED_BY_CALLBACK;
  curl_multi_remove_handle(multi_, easy_);
  return code;
}

Result<Response> Connection::exchange(const Hop& hop, std::stop_token stop) {
  const auto proxy = parse_url(hop.request.route.proxy);
  if (!proxy && !hop.request.route.proxy.empty()) {
    return fail(Errc::unavailable, "cannot be reached: bad proxy address");
  }
  if (hop.public_only && is_local_host(hop.url.host)) return fail(Errc::failed, "{}", refuse_local(hop.url.host));
  const auto pinned = pin_addresses(hop, proxy, stop);
  if (!pinned) return fail(Errc::unavailable, "cannot be reached: {}", pinned.error().message);

  Transfer transfer{.hop = hop, .easy = easy_, .response = {.url = hop.url.text}};
  std::array<char, CURL_ERROR_SIZE> detail{};
  const CurlList headers = header_list(hop.headers);
  const CurlForm form = set_body(easy_, hop.request);
  set_transfer(easy_, transfer);
  set_route(easy_, proxy);
  trust_.apply_to(easy_);
  curl_easy_setopt(easy_, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(easy_, CURLOPT_RESOLVE, pinned->get());
  curl_easy_setopt(easy_, CURLOPT_ERRORBUFFER, detail.data());
  const auto code = static_cast<CURLcode>(perform(stop));

  const bool was_sent = transfer_info<long>(easy_, CURLINFO_REQUEST_SIZE) > 0 || transfer.is_streaming;
  const char* peer = transfer_info<char*>(easy_, CURLINFO_PRIMARY_IP);
  transfer.response.status = code == CURLE_BAD_DOWNLOAD_RESUME ? 416 : status_of(transfer);
  transfer.response.from_local = is_local_host(proxy || peer == nullptr ? hop.url.host : peer);
  curl_easy_reset(easy_);

  if (code == CURLE_OK || code == CURLE_BAD_DOWNLOAD_RESUME) return std::move(transfer.response);
  const Errc kind = was_sent ? Errc::failed : Errc::unavailable;
  if (!transfer.refusal.empty()) return fail(kind, "{}", transfer.refusal);
  if (stop.stop_requested()) return fail(kind, "was given up: Weir is stopping");
  if (code == CURLE_PEER_FAILED_VERIFICATION && hop.url.scheme == "sftp") {
    return fail(kind, "is not trusted: ~/.ssh/known_hosts does not have its host key");
  }
  if (code == CURLE_OPERATION_TIMEDOUT) return fail(kind, "timed out after {:g} s", hop.request.deadline / 1.0s);
  return fail(kind, "{}{}: {}", was_sent ? "broke off" : "cannot be reached", proxy ? " through the proxy" : "",
              one_line(detail[0] != '\0' ? detail.data() : curl_easy_strerror(code)));
}

}  // namespace weir::net
