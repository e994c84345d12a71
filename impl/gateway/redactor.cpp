#include "gateway/redactor.hpp"

#include <algorithm>
#include <cstring>

#include "base/url.hpp"

namespace weir::gateway {
namespace {

// No feed text holds these, since XML forbids them.
constexpr std::string_view key_marks[] = {"\x01", "\x02"};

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

Redactor::Redactor(const std::string& key) {
  constexpr std::size_t longest_word = 5;
  if (!key.empty()) spellings_.push_back(key);
  if (percent_encode(key) != key) spellings_.push_back(percent_encode(key));
  if (key.size() <= longest_word) lead_ = "=";
}

std::string Redactor::seal(std::string url) const {
  for (std::size_t at = 0; at < spellings_.size(); ++at) {
    url = replace_all(std::move(url), spellings_[at], key_marks[at]);
  }
  return url;
}

std::string Redactor::unseal(std::string sealed) const {
  for (std::size_t at = 0; at < std::size(key_marks) && !spellings_.empty(); ++at) {
    sealed = replace_all(std::move(sealed), key_marks[at], at == 0 ? spellings_.front() : spellings_.back());
  }
  return sealed;
}

bool Redactor::holds_key(std::string_view text) const {
  return std::ranges::any_of(spellings_, [&](const auto& key) { return text.find(key) != std::string_view::npos; });
}

std::string Redactor::without_key(std::string text) const {
  if (!holds_key(text)) return text;
  for (const auto& key : spellings_) text = replace_all(std::move(text), lead_ + key, lead_ + "***");
  return text;
}

void Redactor::clean(std::string& text, std::span<const std::string_view> downloads) const {
  remove_addresses(text, [&](std::string_view address) {
    const std::string plain = percent_decode(replace_all(std::string(address), "&amp;", "&"));
    return without_key(plain) != plain ||
           std::ranges::any_of(downloads, [&](std::string_view download) { return holds_download(plain, download); });
  });
  if (holds_key(text)) text = without_key(std::move(text));
}

std::string Redactor::clean_message(std::string_view text) const {
  constexpr std::size_t max_bytes = 300;
  std::string message = one_line(text);
  remove_addresses(message, [](std::string_view) { return true; });
  return std::string(trim(truncate(without_key(std::move(message)), max_bytes)));
}

}  // namespace weir::gateway
