#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

// Digests are raw bytes.
namespace weir {

std::string sha1(std::string_view bytes);
std::string sha256(std::string_view bytes);
// Of the pieces that `next` returns, up to the first empty one.
std::string sha256_of_pieces(const std::function<std::string_view()>& next);
std::string hmac_sha256(std::string_view key, std::string_view bytes);
std::string random_bytes(std::size_t count);
std::string random_uuid();
// Takes the same time wherever the two differ, and whatever their lengths.
bool same_secret(std::string_view a, std::string_view b);

std::string to_hex(std::string_view bytes);  // lower case
std::string to_base64(std::string_view bytes);
std::optional<std::string> from_hex(std::string_view text);
// Either alphabet, with or without padding.
std::optional<std::string> from_base64(std::string_view text);

}  // namespace weir
