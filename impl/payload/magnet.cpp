#include <algorithm>

#include "base/crypto.hpp"
#include "base/text.hpp"
#include "base/url.hpp"
#include "payload/payload.hpp"
#include "payload/programs.hpp"

namespace weir::payload {
namespace {

constexpr std::size_t max_magnet_bytes = 64 << 10;

bool is_hex(std::string_view text, std::size_t digits) {
  return text.size() == digits && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

// BEP 9 allows 40 hex digits or 32 of base32. Anything else gives "".
std::string v1_hash(std::string_view text) {
  constexpr std::string_view base32 = "abcdefghijklmnopqrstuvwxyz234567";
  if (is_hex(text, 40)) return std::string(text);
  if (text.size() != 32 || text.find_first_not_of(base32) != std::string_view::npos) return "";
  std::string bytes;
  unsigned pending = 0, bits = 0;
  for (const char digit : text) {
    pending = (pending & 0xFF) << 5 | base32.find(digit);
    bits += 5;
    if (bits < 8) continue;
    bits -= 8;
    bytes += static_cast<char>(pending >> bits);
  }
  return to_hex(bytes);
}

}  // namespace

Result<Payload> read_magnet(std::string_view link) {
  constexpr std::string_view scheme = "magnet:?", v1 = "urn:btih:", v2 = "urn:btmh:1220";
  link = trim(link);
  if (!istarts_with(link, scheme)) return fail(Errc::invalid, "is not a magnet link");
  if (link.size() > max_magnet_bytes) return fail(Errc::invalid, "is longer than {} bytes", max_magnet_bytes);
  link.remove_prefix(scheme.size());

  Payload payload{.kind = Kind::magnet, .bytes = std::string(scheme)};
  // A line break would make two links of it, in a client's list or in a watch folder's file.
  const bool is_text = is_utf8(link);
  for (const char& c : link) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_safe = byte >= 0x20 && (byte < 0x7F || (byte > 0x7F && is_text));
    payload.bytes += is_safe ? std::string(1, c) : percent_encode({&c, 1});
  }
  for (const auto& [key, value] : decode_query(link)) {
    if (key == "dn") payload.name = one_line(value);
    if (key == "xl") payload.size = std::max<std::int64_t>(parse_number(value).value_or(0), 0);
    if (key != "xt" && !key.starts_with("xt.")) continue;
    const std::string topic = lower(trim(value));
    if (topic.starts_with(v1) && payload.info_hash.empty()) payload.info_hash = v1_hash(topic.substr(v1.size()));
    if (topic.starts_with(v2) && is_hex(topic.substr(v2.size()), 64)) payload.v2_hash = topic.substr(v2.size(), 40);
  }
  if (payload.info_hash.empty()) payload.info_hash = payload.v2_hash;
  if (payload.info_hash.empty()) return fail(Errc::invalid, "is a magnet link without a valid info hash");
  ProgramFinder finder;  // its name is all that a magnet shows
  finder.add_file(payload.name, 0);
  payload.program = finder.program();
  return payload;
}

}  // namespace weir::payload
