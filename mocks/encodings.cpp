#include "mocks/encodings.hpp"

#include <curl/curl.h>
#include <fmt/format.h>
#include <openssl/evp.h>
#define ZLIB_CONST
#include <zlib.h>

#include <memory>
#include <span>

namespace mocks {
namespace {

using CurlText = std::unique_ptr<char, decltype(&curl_free)>;

const unsigned char* octets(std::string_view text) { return reinterpret_cast<const unsigned char*>(text.data()); }
unsigned char* room_in(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

std::string digest(const EVP_MD* kind, std::string_view bytes) {
  std::string sum(EVP_MD_get_size(kind), '\0');
  EVP_Digest(bytes.data(), bytes.size(), room_in(sum), nullptr, kind, nullptr);
  return sum;
}

}  // namespace

std::string url_encode(const std::string& text) {
  return CurlText(curl_easy_escape(nullptr, text.c_str(), static_cast<int>(text.size())), curl_free).get();
}

std::string url_decode(const std::string& text) {
  int size = 0;
  const CurlText bytes(curl_easy_unescape(nullptr, text.c_str(), static_cast<int>(text.size()), &size), curl_free);
  return {bytes.get(), static_cast<std::size_t>(size)};
}

std::string encode_form(const Fields& fields) {
  Strings pairs;
  for (const auto& [name, value] : fields) pairs.push_back(url_encode(name) + "=" + url_encode(value));
  return join(pairs, "&");
}

Fields decode_form(std::string_view text) {
  Fields fields;
  for (const std::string& pair : split(replace_all(std::string(text), "+", " "), '&')) {
    const auto equals = pair.find('=');
    fields.emplace_back(url_decode(pair.substr(0, equals)),
                        equals == std::string::npos ? "" : url_decode(pair.substr(equals + 1)));
  }
  return fields;
}

std::string xml_escape(std::string_view text) {
  std::string result = replace_all(replace_all(std::string(text), "&", "&amp;"), "\"", "&quot;");
  return replace_all(replace_all(result, "<", "&lt;"), ">", "&gt;");
}

std::string gzip(std::string_view bytes) {
  constexpr int gzip_window = 15 + 16;
  z_stream stream{};
  deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, gzip_window, 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = octets(bytes);
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = room_in(packed);
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

std::string sha1(std::string_view bytes) { return digest(EVP_sha1(), bytes); }
std::string sha256(std::string_view bytes) { return digest(EVP_sha256(), bytes); }

std::string hex(std::string_view bytes) {
  return fmt::format("{:02x}", fmt::join(std::span(octets(bytes), bytes.size()), ""));
}

std::string base64(std::string_view bytes) {
  std::string text(EVP_ENCODE_LENGTH(bytes.size()), '\0');
  text.resize(EVP_EncodeBlock(room_in(text), octets(bytes), static_cast<int>(bytes.size())));
  return text;
}

std::string unbase64(std::string_view text) {
  std::string bytes(text.size(), '\0');
  const int size = EVP_DecodeBlock(room_in(bytes), octets(text), static_cast<int>(text.size()));
  const int padding = text.ends_with("==") ? 2 : static_cast<int>(text.ends_with('='));  // OpenSSL decodes it as zeros
  bytes.resize(std::max(size - padding, 0));
  return bytes;
}

}  // namespace mocks
