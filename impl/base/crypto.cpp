#include "base/crypto.hpp"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <sodium.h>

#include <boost/algorithm/hex.hpp>
#include <memory>
#include <stdexcept>

namespace weir {
namespace {

unsigned char* writable(std::string& bytes) { return reinterpret_cast<unsigned char*>(bytes.data()); }
const unsigned char* readable(std::string_view bytes) { return reinterpret_cast<const unsigned char*>(bytes.data()); }

void require(bool done) {
  if (!done) throw std::runtime_error("OpenSSL failed");
}

}  // namespace

// OpenSSL takes 3 MiB once it is started, so what an idle daemon needs comes from libsodium.
std::string sha256(std::string_view bytes) {
  std::string result(crypto_hash_sha256_BYTES, '\0');
  crypto_hash_sha256(writable(result), readable(bytes), bytes.size());
  return result;
}

std::string sha1(std::string_view bytes) {
  std::string result(SHA_DIGEST_LENGTH, '\0');
  require(SHA1(readable(bytes), bytes.size(), writable(result)) != nullptr);
  return result;
}

std::string sha256_of_pieces(const std::function<std::string_view()>& next) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> state(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  require(EVP_DigestInit(state.get(), EVP_sha256()) == 1);
  for (auto piece = next(); !piece.empty(); piece = next()) {
    require(EVP_DigestUpdate(state.get(), piece.data(), piece.size()) == 1);
  }
  std::string result(32, '\0');
  require(EVP_DigestFinal(state.get(), writable(result), nullptr) == 1);
  return result;
}

std::string hmac_sha256(std::string_view key, std::string_view bytes) {
  std::string result(32, '\0');
  crypto_auth_hmacsha256_state state;
  crypto_auth_hmacsha256_init(&state, readable(key.empty() ? "" : key), key.size());
  crypto_auth_hmacsha256_update(&state, readable(bytes), bytes.size());
  crypto_auth_hmacsha256_final(&state, writable(result));
  return result;
}

std::string random_bytes(std::size_t count) {
  std::string result(count, '\0');
  randombytes_buf(result.data(), count);
  return result;
}

std::string random_uuid() {
  std::string bytes = random_bytes(16);
  bytes[6] = static_cast<char>((bytes[6] & 0x0f) | 0x40);  // RFC 9562: version 4
  bytes[8] = static_cast<char>((bytes[8] & 0x3f) | 0x80);
  return to_hex(bytes).insert(20, "-").insert(16, "-").insert(12, "-").insert(8, "-");
}

bool same_secret(std::string_view a, std::string_view b) {
  return CRYPTO_memcmp(sha256(a).data(), sha256(b).data(), 32) == 0;
}

std::string to_hex(std::string_view bytes) {
  std::string result(bytes.size() * 2, '\0');
  boost::algorithm::hex_lower(bytes, result.begin());
  return result;
}

std::optional<std::string> from_hex(std::string_view text) {
  std::string bytes(text.size() / 2, '\0');
  std::size_t size = 0;
  if (OPENSSL_hexstr2buf_ex(writable(bytes), bytes.size(), &size, std::string(text).c_str(), '\0') != 1) {
    return std::nullopt;
  }
  return bytes.substr(0, size);
}

std::optional<std::string> from_base64(std::string_view text) {
  std::string bytes(text.size(), '\0');
  std::size_t size = 0;
  const bool is_url_safe = text.find_first_of("-_") != std::string_view::npos;
  const int variant =
      is_url_safe ? sodium_base64_VARIANT_URLSAFE_NO_PADDING : sodium_base64_VARIANT_ORIGINAL_NO_PADDING;
  if (sodium_base642bin(writable(bytes), bytes.size(), text.data(), text.size(), "= \r\n", &size, nullptr, variant) !=
      0) {
    return std::nullopt;
  }
  return bytes.substr(0, size);
}

std::string to_base64(std::string_view bytes) {
  std::string result((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(writable(result), readable(bytes), static_cast<int>(bytes.size()));
  return result;
}

}  // namespace weir
