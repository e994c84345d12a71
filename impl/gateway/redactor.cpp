#include "gateway/redactor.hpp"

#include <algorithm>
#include <cstring>

#include "base/spelling.hpp"
#include "base/url.hpp"

namespace weir::gateway {
namespace {

// No feed text holds these, since XML forbids them.
constexpr std::string_view plain_key_mark = "\x01", encoded_key_mark = "\x02";

template <class Test>
void remove_addresses(std::string& text, Test is_unwanted) {
  std::string kept;
  std::size_t copied = 0;
  for (std::size_t at = 0, end = 0; (at = text.find("://", end)) != std::string::npos;) {
    while (at > end && std::isalnum(static_cast<unsigned char>(text[at - 1])) != 0) --at;
    end = std::min(text.find_first_of(" \t\r\n\"<>", at), text.size());
    if (!is_unwanted(std::string_view(text).substr(at, end - at))) continue;
    kept.append(text, copied, at - copied);
    copied = end;
  }
  if (copied != 0) text = trim(kept.append(text, copied));
}

// Whatever the scheme. It takes time in proportion to the address, however long the download's is.
bool holds_download(std::string_view decoded_address, std::string_view download) {
  constexpr std::size_t longest_scheme = 32, longest_escape = 3;
  const auto rest = download.substr(0, longest_scheme).find("://");
  if (rest == std::string_view::npos || download.size() - rest > decoded_address.size() * longest_escape) return false;
  const std::string wanted = percent_decode(download.substr(rest));
  return ::memmem(decoded_address.data(), decoded_address.size(), wanted.data(), wanted.size()) != nullptr;
}

}  // namespace

std::string Redactor::seal(std::string url) const {
  return replace_spellings(std::move(url), key_, plain_key_mark, encoded_key_mark);
}

std::string Redactor::unseal(std::string sealed) const {
  return replace_all(replace_all(std::move(sealed), plain_key_mark, key_), encoded_key_mark, percent_encode(key_));
}

std::string Redactor::without_key(std::string text) const { return replace_key(std::move(text), key_, "***"); }

void Redactor::clean(std::string& text, std::span<const std::string_view> downloads) const {
  remove_addresses(text, [&](std::string_view address) {
    const std::string plain = percent_decode(replace_all(std::string(address), "&amp;", "&"));
    return without_key(plain) != plain ||
           std::ranges::any_of(downloads, [&](std::string_view download) { return holds_download(plain, download); });
  });
  if (text.size() >= key_.size()) text = without_key(std::move(text));
}

std::string Redactor::clean_message(std::string_view text) const {
  constexpr std::size_t max_bytes = 300;
  std::string message = one_line(text);
  remove_addresses(message, [](std::string_view) { return true; });
  return std::string(trim(truncate(without_key(std::move(message)), max_bytes)));
}

}  // namespace weir::gateway
