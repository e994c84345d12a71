#include "clients/client.hpp"
#include "support/target.hpp"

namespace weir::fuzz {
namespace {

// Answers each request with the next line of the input: a status, a tab, a header's value, a tab and a body.
class Script final : public net::Fetcher {
 public:
  explicit Script(std::string_view lines) : lines_(lines) {}

  Result<net::Response> fetch(const net::Request& request) override {
    if (lines_.empty()) return fail(Errc::failed, "the connection was closed");
    std::string_view line = take(lines_);
    const int status = parse_number<int>(take(line, "\t")).value_or(200);
    const std::string value(take(line, "\t"));
    return net::Response{.status = status,
                         .headers = {{"Set-Cookie", value}, {"X-Transmission-Session-Id", value}, {"Location", value}},
                         .body = std::string(line),
                         .url = request.url};
  }

 private:
  std::string_view lines_;
};

void require_one_line(const std::string& text) { require(text == one_line(text), "what a client says is one line"); }

template <class T>
bool succeeds(const Result<T>& result) {
  if (!result) require_one_line(result.error().message);
  return result.has_value();
}

}  // namespace

// The type of a download client on the first line, then its answers.
void check(std::string_view input) {
  const std::string type(take(input));
  Script script(input);
  const auto client = clients::make_client(
      {.type = type, .url = "http://client.example", .api_key = type == "sabnzbd" ? "key" : ""}, script);
  if (!client) return;
  const bool takes_nzb = (*client)->takes(payload::Kind::nzb);
  const clients::Handover handover{
      .key = "0123456789abcdef",
      .title = "Moor",
      .payload = {.kind = takes_nzb ? payload::Kind::nzb : payload::Kind::torrent,
                  .info_hash = "ab",
                  .single_file = true},
      .options = {.category = "tv", .save_path = "shows", .paused = true, .password = "a\"b"},
      .subfolder = true};
  if (const auto version = (*client)->test(); succeeds(version)) require_one_line(*version);
  // After an add that went wrong, has() may wait for the client.
  if (succeeds((*client)->add(handover))) succeeds((*client)->has(handover));
}

}  // namespace weir::fuzz
