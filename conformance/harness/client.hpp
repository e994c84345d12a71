#pragma once

#include <chrono>

#include "conformance/harness/errors.hpp"

namespace conform {

class Transcript;

struct Call {
  std::string method = "GET";
  std::string target;  // a path with its query, or a whole URL
  Fields headers;
  std::string body;
  bool follow_redirects = false;
};

struct Response {
  int status = 0;
  Fields headers;
  std::string body;
  std::string request;  // its method and target, for messages

  bool ok() const { return status >= 200 && status < 300; }
  std::string header(std::string_view name) const { return mocks::field(headers, name); }
  // The body of a 2xx answer; any other status fails the case.
  Json json() const;
  // The body, whatever the status.
  Json any_json() const { return Json::parse(body); }
  // For a step that the case only builds on: anything but 2xx is a setup error.
  const Response& required() const;
};

// One field of a multipart form; a file when it has a file name.
struct Part {
  std::string name;
  std::string value;
  std::string file_name;
};

// Speaks HTTP to one server. Cheap to copy, and usable from many threads. A call that gets no answer throws.
struct Client {
  std::string base_url;
  Fields headers;  // sent with every call, unless the call has a header of that name
  Fields query;    // added to every target
  std::chrono::milliseconds timeout{60000};
  Transcript* transcript = nullptr;

  Client with_header(const std::string& name, const std::string& value) const;

  Response send(const Call& call) const;
  Response get(const std::string& path, const Fields& parameters = {}) const;
  Response post(const std::string& path, const Json& body = {}) const { return send_json("POST", path, body); }
  Response put(const std::string& path, const Json& body) const { return send_json("PUT", path, body); }
  Response patch(const std::string& path, const Json& body) const { return send_json("PATCH", path, body); }
  Response del(const std::string& path) const { return send_json("DELETE", path, {}); }
  Response send_json(const std::string& method, const std::string& path, const Json& body) const;
  Response form(const std::string& path, const Fields& fields = {}) const;
  Response multipart(const std::string& path, const std::vector<Part>& parts) const;
};

}  // namespace conform
