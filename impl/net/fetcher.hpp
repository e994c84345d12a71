#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/route.hpp"
#include "base/text.hpp"
#include "base/time.hpp"

namespace weir::net {

// Whether a request may connect to a loopback, private or link-local address.
enum class Reach {
  configured,   // the operator wrote this address, so it may; redirects may only if it was itself local
  anywhere,     // a link in a source that is itself local
  public_only,  // a link in any other source
};

struct FormPart {
  std::string name;
  std::string value;
  std::string file_name;  // makes the part a file
};

struct Response;

// Takes a successful body piece by piece, so that its size costs no memory. An error ends the transfer.
class Sink {
 public:
  virtual ~Sink() = default;
  // Before the first piece, if there is one. FTP and SFTP answers are dressed as HTTP ones.
  virtual Result<> begin(const Response& head) = 0;
  virtual Result<> write(std::string_view bytes) = 0;
};

struct Request {
  std::string url;
  Fields headers;                   // sent to the origin of `url` only. A User-Agent here replaces Weir's own
  std::optional<std::string> body;  // makes it a POST, as a form unless the headers say otherwise
  std::vector<FormPart> parts;      // makes it a multipart POST
  Route route;
  Reach reach = Reach::configured;
  Millis deadline = 30s;            // for the whole exchange, redirects included
  std::size_t max_bytes = 5 << 20;  // of the body, once decompressed
  bool follow_redirects = true;     // a POST never does
  std::string method;               // replaces the word POST, for a request with a body
  // With a sink, max_bytes does not apply, and the deadline is how long the transfer may stay under 1 KiB/s.
  Sink* sink = nullptr;
  std::int64_t resume_from = 0;
  bool allows_ftp = false;  // `url` may be ftp, ftps or sftp. A redirect never may

  bool is_post() const { return body || !parts.empty(); }
};

struct Response {
  int status = 0;
  Fields headers;
  std::string body;
  std::string url;          // after redirects. A redirect to a magnet ends the exchange, and the magnet is here
  bool from_local = false;  // the first address that was asked is loopback, private or link-local

  bool ok() const { return status >= 200 && status < 300; }
  std::string_view header(std::string_view name) const { return find_field(headers, name).value_or(""); }
  // What Retry-After asks for, given as seconds or as a date.
  std::optional<Seconds> retry_after(Time now) const;
};

// HTTP and HTTPS. A call blocks, and any number of threads may call at once.
class Fetcher {
 public:
  virtual ~Fetcher() = default;
  // Any HTTP status is a response. An error means that none arrived whole: Errc::unavailable when the request was
  // certainly not sent, Errc::invalid when it never can be, else Errc::failed. It starts with the masked address.
  virtual Result<Response> fetch(const Request& request) = 0;
  // Whether requests now fail because Weir is stopping, which says nothing about the peer.
  virtual bool is_stopping() const { return false; }
};

}  // namespace weir::net
