#include "conformance/harness/client.hpp"

#include <curl/curl.h>
#include <fmt/core.h>

#include "conformance/harness/transcript.hpp"

namespace conform {
namespace {

std::string with_query(const std::string& target, const Fields& parameters) {
  if (parameters.empty()) return target;
  return target + (mocks::contains(target, "?") ? "&" : "?") + mocks::encode_form(parameters);
}

std::size_t keep_body(char* bytes, std::size_t, std::size_t count, void* response) {
  constexpr std::size_t largest = 256 << 20;
  return static_cast<Response*>(response)->body.append(bytes, count).size() > largest ? 0 : count;
}

std::size_t keep_header(char* bytes, std::size_t, std::size_t count, void* response) {
  Fields& headers = static_cast<Response*>(response)->headers;
  const std::string_view line(bytes, count);
  if (line.starts_with("HTTP/")) {
    headers.clear();
  } else if (const auto colon = line.find(':'); colon != std::string_view::npos) {
    headers.emplace_back(line.substr(0, colon), mocks::trim(line.substr(colon + 1)));
  }
  return count;
}

CURLcode perform(const Call& call, std::chrono::milliseconds timeout, Response& response) {
  static const CURLcode initialised = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (initialised != CURLE_OK) return initialised;
  CURL* curl = curl_easy_init();
  curl_slist* headers = curl_slist_append(nullptr, "Expect:");
  for (const auto& [name, value] : call.headers) headers = curl_slist_append(headers, (name + ": " + value).c_str());
  if (!call.body.empty() || call.method == "POST" || call.method == "PUT") {
    curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(call.body.size()));
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, call.body.data());
    if (mocks::field(call.headers, "Content-Type").empty()) headers = curl_slist_append(headers, "Content-Type:");
  }
  curl_easy_setopt(curl, CURLOPT_URL, call.target.c_str());
  curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, call.method.c_str());
  curl_easy_setopt(curl, CURLOPT_NOBODY, static_cast<long>(call.method == "HEAD"));
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "weir-conform/" WEIR_VERSION);
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, static_cast<long>(call.follow_redirects));
  curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 10L);
  curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, call.follow_redirects ? "" : nullptr);
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_PROXY, "");
  curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, static_cast<long>(timeout.count()));
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, keep_body);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &response);
  curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, keep_header);
  curl_easy_setopt(curl, CURLOPT_HEADERDATA, &response);
  const CURLcode code = curl_easy_perform(curl);
  long status = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  response.status = static_cast<int>(status);
  curl_easy_cleanup(curl);
  curl_slist_free_all(headers);
  return code;
}

constexpr const char* form_type = "application/x-www-form-urlencoded";

std::string as_curl_command(const Call& call, const Transcript& transcript) {
  std::string command = "curl " + (call.method == "GET" ? "" : "-X " + call.method + " ") + shell_word(call.target);
  for (const auto& [name, value] : call.headers) {
    if (value != form_type) command += " -H " + shell_word(name + ": " + value);
  }
  const auto shown = [&](const std::string& text) {
    return shell_word(excerpt(transcript.mask(text.substr(0, 9999))));
  };
  if (mocks::field(call.headers, "Content-Type") != form_type) {
    return call.body.empty() ? command : command + " --data-binary " + shown(call.body);
  }
  for (const auto& [name, value] : mocks::decode_form(call.body)) {
    command += " --data-urlencode " + shown(name + "=" + value);
  }
  return command;
}

std::string refusal(const Response& response) {
  return fmt::format("{}\nexpected: a 2xx status\nactual:   {} {}", response.request, response.status,
                     excerpt(response.body, 300));
}

}  // namespace

Json Response::json() const {
  if (!ok()) throw std::runtime_error(refusal(*this));
  return any_json();
}

const Response& Response::required() const {
  if (!ok()) throw SetupError("a step that the case builds on was refused: " + refusal(*this));
  return *this;
}

Client Client::with_header(const std::string& name, const std::string& value) const {
  Client copy = *this;
  std::erase_if(copy.headers, [&](const auto& header) { return header.first == name; });
  copy.headers.emplace_back(name, value);
  return copy;
}

Response Client::send(const Call& call) const {
  Call full = call;
  full.target = with_query(call.target.starts_with("/") ? base_url + call.target : call.target, query);
  for (const auto& header : headers) {
    if (mocks::field(call.headers, header.first).empty()) full.headers.push_back(header);
  }
  Response response{.request = call.method + " " + excerpt(call.target, 200)};
  const CURLcode code = perform(full, timeout, response);
  const std::string no_answer = std::string("no answer: ") + curl_easy_strerror(code);
  if (transcript != nullptr) {
    const std::string answer = fmt::format("{} {}", response.status, excerpt(response.body));
    transcript->add(as_curl_command(full, *transcript), code == CURLE_OK ? answer : no_answer);
  }
  if (code != CURLE_OK) throw std::runtime_error(response.request + "\nexpected: an answer\nactual:   " + no_answer);
  return response;
}

Response Client::get(const std::string& path, const Fields& parameters) const {
  return send({.target = with_query(path, parameters)});
}

Response Client::send_json(const std::string& method, const std::string& path, const Json& body) const {
  if (!body.exists()) return send({method, path});
  return send({method, path, {{"Content-Type", "application/json"}}, body.dump()});
}

Response Client::form(const std::string& path, const Fields& fields) const {
  return send({"POST", path, {{"Content-Type", form_type}}, mocks::encode_form(fields)});
}

Response Client::multipart(const std::string& path, const std::vector<Part>& parts) const {
  const std::string boundary = "weir-conform-7f3a9c1e";
  std::string body;
  for (const Part& part : parts) {
    body += "--" + boundary + "\r\nContent-Disposition: form-data; name=\"" + part.name + "\"";
    if (!part.file_name.empty()) {
      body += "; filename=\"" + part.file_name + "\"\r\nContent-Type: application/x-bittorrent";
    }
    body += "\r\n\r\n" + part.value + "\r\n";
  }
  body += "--" + boundary + "--\r\n";
  return send({"POST", path, {{"Content-Type", "multipart/form-data; boundary=" + boundary}}, body});
}

}  // namespace conform
