#pragma once

#include <nlohmann/json.hpp>

#include "clients/client.hpp"

// What the clients that are reached over HTTP share.
namespace weir::clients {

using Json = nlohmann::json;

class Remote : public Client {
 public:
  Remote(config::ClientSettings settings, net::Fetcher& fetcher) : settings_(std::move(settings)), fetcher_(fetcher) {}

 protected:
  const config::ClientSettings& settings() const { return settings_; }
  // The configured address followed by `path`, less whatever start of that path it already ends with.
  std::string endpoint(std::string_view path) const;
  // A POST of JSON, with the username and password as Basic authentication.
  net::Request json_request(std::string_view path, const Json& body) const;
  // Any status is a response; no response is Errc::unavailable.
  Result<net::Response> send(net::Request request) const;

 private:
  config::ClientSettings settings_;
  net::Fetcher& fetcher_;
};

// The error for a status that the client's protocol does not provide for.
tl::unexpected<Error> unexpected_status(const net::Response& response);
Result<Json> json_of(const net::Response& response);
// For an answer that is well formed, but not what the named program would say.
tl::unexpected<Error> not_like(std::string_view program);

// What a JSON pointer such as "/a/0" leads to. Null, or "", where there is no such thing.
const Json& value_at(const Json& json, const char* pointer);
std::string text_at(const Json& json, const char* pointer);

std::unique_ptr<Client> make_qbittorrent(const config::ClientSettings& settings, net::Fetcher& fetcher);
std::unique_ptr<Client> make_transmission(const config::ClientSettings& settings, net::Fetcher& fetcher);
std::unique_ptr<Client> make_nzbget(const config::ClientSettings& settings, net::Fetcher& fetcher);
std::unique_ptr<Client> make_sabnzbd(const config::ClientSettings& settings, net::Fetcher& fetcher);

}  // namespace weir::clients
