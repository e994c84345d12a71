#include "base/url.hpp"

#include <curl/curl.h>
#include <fmt/core.h>

#include <algorithm>
#include <memory>

namespace weir {
namespace {

using CurlText = std::unique_ptr<char, decltype(&curl_free)>;

std::string url_part(CURLU* url, CURLUPart part, unsigned flags = 0) {
  char* text = nullptr;
  curl_url_get(url, part, &text, flags);
  const CurlText owner(text, curl_free);
  return text != nullptr ? text : "";
}

bool has_scheme(std::string_view link) {
  const auto end = link.find_first_of(":/?#");
  return end != std::string_view::npos && end > 0 && link[end] == ':';
}

// Feeds write links as people type them. curl's own encoding flag would also turn a space in a query into "+".
std::string escape_typed(std::string_view text) {
  const auto authority = has_scheme(text) ? text.find("//") : std::string_view::npos;
  const auto path = authority == std::string_view::npos ? 0 : text.find_first_of("/?#", authority + 2);
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if (byte <= ' ' || (byte >= 0x7f && at >= path)) {
      result += fmt::format("%{:02X}", byte);
    } else {
      result += text[at];
    }
  }
  return result;
}

}  // namespace

std::string Url::last_segment() const {
  const Strings segments = split_list(path, "/");
  return segments.empty() ? "" : one_line(percent_decode(segments.back()));
}

std::string Url::origin() const {
  if (host.find(':') != std::string::npos) return fmt::format("{}://[{}]:{}", scheme, host, port);
  return fmt::format("{}://{}:{}", scheme, host, port);
}

std::optional<Url> parse_url(std::string_view reference, std::string_view base) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> handle(curl_url(), curl_url_cleanup);
  const auto set = [&](std::string_view text) {
    return curl_url_set(handle.get(), CURLUPART_URL, escape_typed(trim(text)).c_str(), CURLU_NON_SUPPORT_SCHEME) ==
           CURLUE_OK;
  };
  if ((!base.empty() && !set(base)) || !set(reference)) return std::nullopt;
  // curl decodes a host after it has looked for an IP address, so only a second reading shows where %35 leads.
  const bool has_escapes = reference.find('%') != std::string_view::npos || base.find('%') != std::string_view::npos;
  if (has_escapes && !set(url_part(handle.get(), CURLUPART_URL))) return std::nullopt;
  Url url{.text = url_part(handle.get(), CURLUPART_URL),
          .scheme = lower(url_part(handle.get(), CURLUPART_SCHEME)),
          .host = lower(url_part(handle.get(), CURLUPART_HOST)),
          .port = parse_number<int>(url_part(handle.get(), CURLUPART_PORT, CURLU_DEFAULT_PORT)).value_or(0),
          .password = url_part(handle.get(), CURLUPART_PASSWORD, CURLU_URLDECODE),
          .path = url_part(handle.get(), CURLUPART_PATH),
          .query = url_part(handle.get(), CURLUPART_QUERY)};
  std::erase_if(url.host, [](char c) { return c == '[' || c == ']'; });
  const auto is_blank_or_control = [](unsigned char c) { return c <= ' ' || c == 0x7f; };
  if (url.host.empty() || std::ranges::any_of(url.host, is_blank_or_control) || !is_utf8(url.host)) return std::nullopt;
  return url;
}

bool is_http_url(std::string_view text) {
  return (istarts_with(text, "http://") || istarts_with(text, "https://")) && parse_url(text);
}

bool same_origin(std::string_view a, std::string_view b) {
  const auto first = parse_url(a);
  const auto second = parse_url(b);
  return first && second && first->origin() == second->origin();
}

bool is_magnet(std::string_view text) { return istarts_with(text, "magnet:"); }

std::string resolve_link(std::string_view link, std::string_view base) {
  if (link.empty() || base.empty() || has_scheme(link)) return std::string(link);
  const auto url = parse_url(link, base);
  return url ? url->text : std::string(link);
}

std::string percent_encode(std::string_view text) {
  if (text.empty()) return {};  // curl takes a length of 0 to mean "measure it"
  return CurlText(curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())), curl_free).get();
}

std::string percent_decode(std::string_view text) {
  if (text.find('%') == std::string_view::npos) return std::string(text);
  int size = 0;
  const CurlText decoded(curl_easy_unescape(nullptr, text.data(), static_cast<int>(text.size()), &size), curl_free);
  return {decoded.get(), static_cast<std::size_t>(size)};
}

std::string encode_query(const Fields& fields) {
  Strings pairs;
  for (const auto& [name, value] : fields) pairs.push_back(percent_encode(name) + '=' + percent_encode(value));
  return join(pairs, "&");
}

Fields decode_query(std::string_view query) {
  std::string spaced(query);
  std::ranges::replace(spaced, '+', ' ');
  Fields fields;
  for (const auto pair : split(spaced, '&')) {
    if (pair.empty()) continue;
    const auto name = pair.substr(0, pair.find('='));
    fields.emplace_back(percent_decode(name), percent_decode(pair.substr(std::min(name.size() + 1, pair.size()))));
  }
  return fields;
}

}  // namespace weir
