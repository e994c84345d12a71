#include "net/trust.hpp"

#include <curl/curl.h>
#include <openssl/ssl.h>

#include <string_view>

namespace weir::net {

std::shared_ptr<X509_STORE> Trust::current_store() {
  constexpr std::chrono::hours longest_use(1);  // so that an authority which was removed is not trusted for long
  const std::lock_guard lock(mutex_);
  if (const auto now = std::chrono::steady_clock::now(); !store_ || now - read_at_ > longest_use) {
    store_.reset(X509_STORE_new(), X509_STORE_free);
    X509_STORE_set_default_paths(store_.get());
    X509_STORE_set_flags(store_.get(), X509_V_FLAG_PARTIAL_CHAIN);  // as libcurl does
    read_at_ = now;
  }
  return store_;
}

void Trust::apply_to(void* easy) {
  // With any other TLS library, the callback's context would be of another type.
  static const bool has_openssl = std::string_view(curl_version()).find(" OpenSSL/") != std::string_view::npos;
  if (!has_openssl) return;
  const curl_ssl_ctx_callback use_store = [](CURL*, void* context, void* self) {
    const auto store = static_cast<Trust*>(self)->current_store();
    const bool is_set = SSL_CTX_set1_verify_cert_store(static_cast<SSL_CTX*>(context), store.get()) == 1;
    return is_set ? CURLE_OK : CURLE_SSL_CACERT_BADFILE;
  };
  curl_easy_setopt(easy, CURLOPT_SSL_CTX_FUNCTION, use_store);
  curl_easy_setopt(easy, CURLOPT_SSL_CTX_DATA, this);
  for (const auto own_source : {CURLOPT_CAINFO, CURLOPT_CAPATH, CURLOPT_PROXY_CAINFO, CURLOPT_PROXY_CAPATH}) {
    curl_easy_setopt(easy, own_source, nullptr);
  }
}

}  // namespace weir::net
