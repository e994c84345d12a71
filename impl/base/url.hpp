#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace weir {

// An absolute address, split by the same parser that later requests it.
struct Url {
  std::string text;    // normalised, with spaces and non-ASCII bytes of the path and query percent-encoded
  std::string scheme;  // lower case
  std::string host;    // lower case; an IPv6 address without its brackets
  int port = 0;        // the scheme's own when none is written; 0 if it has none
  std::string password;
  std::string path;   // still percent-encoded
  std::string query;  // without the ?

  bool is_http() const { return scheme == "http" || scheme == "https"; }
  bool is_ftp() const { return scheme == "ftp" || scheme == "ftps" || scheme == "sftp"; }
  std::string last_segment() const;  // decoded; a trailing slash is passed over
  std::string origin() const;        // scheme://host:port
};

// With a base, the reference may be relative.
std::optional<Url> parse_url(std::string_view reference, std::string_view base = {});
bool is_http_url(std::string_view text);
bool same_origin(std::string_view a, std::string_view b);
bool is_magnet(std::string_view text);
// An absolute link as it is written; a relative one resolved against the base, if that is possible.
std::string resolve_link(std::string_view link, std::string_view base);

std::string percent_encode(std::string_view text);
std::string percent_decode(std::string_view text);
// application/x-www-form-urlencoded, as in a query or a form body.
std::string encode_query(const Fields& fields);
Fields decode_query(std::string_view query);

}  // namespace weir
