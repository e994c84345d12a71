#include <stdexcept>

#include "mocks/http.hpp"

namespace mocks {
namespace {

Fault parse_one_fault(const std::string& text) {
  if (text == "reset") return [](Reply& reply) { reply.reset = true; };
  if (text == "hang") return [](Reply& reply) { reply.gate = Gate(); };
  if (text.starts_with("redirect=")) return [to = text.substr(9)](Reply& reply) { reply = redirect(to); };
  if (text == "gzip") {
    return [](Reply& reply) {
      reply.body.resize(std::max(reply.body.size(), std::exchange(reply.pad_to, 0)), '\n');
      reply.body = gzip(reply.body);
      reply.headers.emplace_back("Content-Encoding", "gzip");
    };
  }
  const Strings parts = regex_find(text, R"(^([a-z-]+)=(\d{1,9})$)");
  const std::string name = parts.empty() ? "" : parts[1];
  const int number = parts.empty() ? 0 : std::stoi(parts[2]);
  if (name == "status" && number >= 200 && number <= 599) {
    return [=](Reply& reply) { reply = typed("text/plain", "scripted fault\n", number); };
  }
  if (name == "delay") return [=](Reply& reply) { reply.delay = std::chrono::milliseconds(number); };
  if (name == "trickle") return [=](Reply& reply) { reply.trickle = std::chrono::milliseconds(number); };
  if (name == "cut") return [=](Reply& reply) { reply.cut = number; };
  if (name == "oversize") return [=](Reply& reply) { reply.pad_to = number; };
  if (name == "retry-after") return [=](Reply& reply) { reply.headers.emplace_back("Retry-After", parts[2]); };
  throw std::runtime_error("unknown fault \"" + text +
                           "\": use status=200..599, delay=MS, trickle=MS, cut=BYTES, reset, redirect=URL, "
                           "oversize=BYTES, hang, gzip or retry-after=SECONDS");
}

}  // namespace

Reply typed(const std::string& content_type, std::string body, int status) {
  return {.status = status, .headers = {{"Content-Type", content_type}}, .body = std::move(body)};
}

Reply redirect(const std::string& location, int status) {
  return {.status = status, .headers = {{"Location", location}}};
}

Fault parse_fault(const std::string& text) {
  std::vector<Fault> faults;
  for (const std::string& piece : text.empty() ? Strings{""} : split(text, ',')) {
    faults.push_back(parse_one_fault(trim(piece)));
  }
  return [faults](Reply& reply) {
    for (const Fault& fault : faults) fault(reply);
  };
}

}  // namespace mocks
