#pragma once

#include <string>
#include <string_view>

// Digests are raw bytes.
namespace weir {

std::string sha1(std::string_view bytes);
std::string sha256(std::string_view bytes);
std::string hmac_sha256(std::string_view key, std::string_view bytes);
std::string random_bytes(std::size_t count);
std::string random_uuid();
// Takes the same time wherever the two differ, and whatever their lengths.
bool same_secret(std::string_view a, std::string_view b);

std::string to_hex(std::string_view bytes);  // lower case
std::string to_base64(std::string_view bytes);

}  // namespace weir
