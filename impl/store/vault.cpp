#include "store/vault.hpp"

#include <sodium.h>

#include "base/crypto.hpp"
#include "base/secret.hpp"
#include "base/text.hpp"

namespace weir::store {
namespace {

unsigned char* into(std::string& bytes) { return reinterpret_cast<unsigned char*>(bytes.data()); }
const unsigned char* from(std::string_view bytes) { return reinterpret_cast<const unsigned char*>(bytes.data()); }

}  // namespace

Result<Vault> Vault::open(const Path& key_file) {
  if (sodium_init() < 0) return fail(Errc::failed, "libsodium does not start");
  std::error_code missing;
  if (std::filesystem::file_size(key_file, missing) == 0 || missing == std::errc::no_such_file_or_directory) {
    TRY(write_file(key_file, to_hex(random_bytes(crypto_secretbox_KEYBYTES)) + '\n', 0600));
    TRY(sync_folder(key_file.parent_path()));
  }
  const auto key = from_hex(trim(TRY(read_file(key_file)))).value_or("");
  if (key.size() != crypto_secretbox_KEYBYTES) {
    return fail(Errc::invalid, "{} does not hold a key of 64 hex digits", key_file.string());
  }
  return Vault(key);
}

std::string Vault::seal(std::string_view secret) const {
  if (secret.empty()) return {};
  register_secret(secret);
  const std::string nonce = random_bytes(crypto_secretbox_NONCEBYTES);
  std::string box(secret.size() + crypto_secretbox_MACBYTES, '\0');
  crypto_secretbox_easy(into(box), from(secret), secret.size(), from(nonce), from(key_));
  return nonce + box;
}

Result<std::string> Vault::unseal(std::string_view sealed) const {
  if (sealed.empty()) return {};
  const auto box = sealed.substr(std::min<std::size_t>(crypto_secretbox_NONCEBYTES, sealed.size()));
  std::string secret(box.size(), '\0');
  if (crypto_secretbox_open_easy(into(secret), from(box), box.size(), from(sealed), from(key_)) != 0) {
    return fail(Errc::conflict,
                "the stored key was sealed with another vault-key file; restore that file, or enter the key again");
  }
  secret.resize(box.size() - crypto_secretbox_MACBYTES);
  register_secret(secret);
  return secret;
}

}  // namespace weir::store
