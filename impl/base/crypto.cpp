#include "base/crypto.hpp"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>

#include <boost/algorithm/hex.hpp>
#include <stdexcept>

namespace weir {
namespace {

unsigned char* writable(std::string& bytes) { return reinterpret_cast<unsigned char*>(bytes.data()); }
const unsigned char* readable(std::string_view bytes) { return reinterpret_cast<const unsigned char*>(bytes.data()); }

void require(bool done) {
  if (!done) throw std::runtime_error("OpenSSL failed");
}

std::string digest(const EVP_MD* algorithm, std::string_view bytes) {
  std::string result(EVP_MD_get_size(algorithm), '\0');
  require(EVP_Digest(bytes.data(), bytes.size(), writable(result), nullptr, algorithm, nullptr) == 1);
  return result;
}

}  // namespace

std::string sha1(std::string_view bytes) { return digest(EVP_sha1(), bytes); }

std::string sha256(std::string_view bytes) {
  static const EVP_MD* const algorithm =
      EVP_MD_fetch(nullptr, "SHA256", nullptr);  // the look-up outweighs a short hash
  return digest(algorithm, bytes);
}

std::string hmac_sha256(std::string_view key, std::string_view bytes) {
  std::string result(32, '\0');
  require(HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()), readable(bytes), bytes.size(), writable(result),
               nullptr) != nullptr);
  return result;
}

std::string random_bytes(std::size_t count) {
  std::string result(count, '\0');
  require(RAND_bytes(writable(result), static_cast<int>(count)) == 1);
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

std::string to_base64(std::string_view bytes) {
  std::string result((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(writable(result), readable(bytes), static_cast<int>(bytes.size()));
  return result;
}

}  // namespace weir
