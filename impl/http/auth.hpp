#pragma once

#include <map>
#include <mutex>
#include <string>

#include "base/time.hpp"
#include "http/message.hpp"

namespace weir::http {

// What a request has as X-Api-Key, apikey= and Authorization: Bearer.
std::vector<std::string_view> presented_keys(const Request& request);

// Who may use the admin's routes. Sessions and lock-outs are kept in memory. Thread-safe.
class Auth {
 public:
  enum class Access { granted, no_credentials, cross_site };
  enum class Login { accepted, wrong_password, locked_out };

  Auth(std::string api_key, const Clock& clock) : api_key_(std::move(api_key)), clock_(clock) {}

  Access check(const Request& request);
  Login log_in(const std::string& peer, std::string_view password);
  // These two return the value of a Set-Cookie header.
  std::string open_session();
  std::string close_session(const Request& request);

 private:
  struct Failures {
    int count = 0;
    Instant last;
  };

  bool is_key(std::string_view text) const;

  std::string api_key_;
  const Clock& clock_;
  std::mutex mutex_;
  std::map<std::string, Instant> sessions_;   // last use, by the hash of the id, so that a look-up's time tells nothing
  std::map<std::string, Failures> failures_;  // by peer
};

}  // namespace weir::http
