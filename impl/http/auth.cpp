#include "http/auth.hpp"

#include <algorithm>

#include "base/crypto.hpp"
#include "base/url.hpp"

namespace weir::http {
namespace {

constexpr Seconds session_idle_life = 1h;
constexpr std::size_t most_sessions = 256;
constexpr int failures_before_lock_out = 5;
constexpr Seconds lock_out = 15min;
constexpr std::size_t most_failing_peers = 4096;
constexpr auto cookie_attributes = "; Path=/; HttpOnly; SameSite=Lax";

std::string session_hash(const Request& request) {
  for (const auto& cookie : split_list(request.header("Cookie"), ";")) {
    if (cookie.starts_with("SID=")) return sha256(cookie.substr(4));
  }
  return {};
}

// SameSite does not stop a page on another port of the same host. Programs send none of these headers.
bool is_cross_site(const Request& request) {
  if (const auto site = request.header("Sec-Fetch-Site"); !site.empty()) return site != "same-origin" && site != "none";
  const auto page = request.header("Origin").empty() ? request.header("Referer") : request.header("Origin");
  if (page.empty()) return false;
  const auto from = parse_url(page);
  const auto is_page_host = [&](std::string_view header) {
    const auto own = parse_url(from->scheme + "://" + std::string(request.header(header)));
    return own && own->origin() == from->origin();
  };
  return !from || !(is_page_host("Host") || is_page_host("X-Forwarded-Host"));
}

}  // namespace

bool Auth::is_key(std::string_view text) const { return !text.empty() && same_secret(text, api_key_); }

std::vector<std::string_view> presented_keys(const Request& request) {
  const auto authorization = request.header("Authorization");
  std::vector keys{request.header("X-Api-Key"), request.parameter("apikey").value_or(""),
                   istarts_with(authorization, "Bearer ") ? trim(authorization.substr(7)) : ""};
  std::erase(keys, "");
  return keys;
}

Auth::Access Auth::check(const Request& request) {
  if (std::ranges::any_of(presented_keys(request), [&](auto key) { return is_key(key); })) return Access::granted;
  const std::lock_guard lock(mutex_);
  const auto session = sessions_.find(session_hash(request));
  if (session == sessions_.end() || clock_.instant() - session->second > session_idle_life) {
    return Access::no_credentials;
  }
  if (request.method != "GET" && is_cross_site(request)) return Access::cross_site;
  session->second = clock_.instant();
  return Access::granted;
}

Auth::Login Auth::log_in(const std::string& peer, std::string_view password) {
  const std::lock_guard lock(mutex_);
  const Instant now = clock_.instant();
  std::erase_if(failures_, [&](const auto& entry) { return now - entry.second.last >= lock_out; });
  if (failures_.size() == most_failing_peers && !failures_.contains(peer)) {
    failures_.erase(std::ranges::min_element(failures_, {}, [](const auto& entry) { return entry.second.last; }));
  }
  Failures& failures = failures_[peer];
  if (failures.count >= failures_before_lock_out) return Login::locked_out;
  failures = is_key(password) ? Failures{} : Failures{failures.count + 1, now};
  return failures.count == 0 ? Login::accepted : Login::wrong_password;
}

std::string Auth::open_session() {
  const std::string id = to_hex(random_bytes(24));
  const std::lock_guard lock(mutex_);
  if (sessions_.size() == most_sessions) {
    sessions_.erase(std::ranges::min_element(sessions_, {}, [](const auto& session) { return session.second; }));
  }
  sessions_[sha256(id)] = clock_.instant();
  return "SID=" + id + cookie_attributes;
}

std::string Auth::close_session(const Request& request) {
  const std::lock_guard lock(mutex_);
  if (!is_cross_site(request)) sessions_.erase(session_hash(request));
  return std::string("SID=; Max-Age=0") + cookie_attributes;
}

}  // namespace weir::http
