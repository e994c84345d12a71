#include "conformance/harness/transcript.hpp"

#include <fmt/core.h>

namespace conform {

void Transcript::add(const std::string& action, const std::string& outcome) {
  const std::lock_guard lock(mutex_);
  if (!entries_.empty() && entries_.back().first == action) entries_.pop_back();
  entries_.emplace_back(action, outcome);
}

Strings Transcript::entries() const {
  const std::lock_guard lock(mutex_);
  Strings all;
  for (const auto& [action, outcome] : entries_) all.push_back(outcome.empty() ? action : action + "\n  " + outcome);
  return all;
}

void Transcript::add_secret(const std::string& secret) {
  const std::lock_guard lock(mutex_);
  if (secret.size() >= 4) secrets_.insert(secrets_.end(), {secret, mocks::url_encode(secret)});
}

std::string Transcript::mask(std::string text) const {
  const std::lock_guard lock(mutex_);
  for (const std::string& secret : secrets_) text = mocks::replace_all(text, secret, "***");
  return mocks::regex_replace(text, R"(((?:passkey|apikey|password|SID\w{0,6})(?:=|%3D))[^&;)'"\s]{1,200})", "$1***");
}

std::string printable(const std::string& text) {
  std::string result;
  for (const char letter : Json::parse(Json(text).dump()).str()) {  // dump() replaces bad UTF-8
    const auto byte = static_cast<unsigned char>(letter);
    result += (byte < ' ' && letter != '\n') || byte == 0x7f ? fmt::format("\\x{:02x}", byte) : std::string(1, letter);
  }
  // The C1 controls steer terminals too, and XML has no place for U+FFFE and U+FFFF.
  for (int byte = 0x80; byte < 0xa0; ++byte) {
    result = mocks::replace_all(result, std::string{'\xc2', static_cast<char>(byte)}, fmt::format("\\u{:04x}", byte));
  }
  return mocks::replace_all(mocks::replace_all(result, "\xef\xbf\xbe", "\\ufffe"), "\xef\xbf\xbf", "\\uffff");
}

std::string excerpt(const std::string& text, std::size_t most) {
  const std::string line = mocks::replace_all(mocks::trim(text.substr(0, most)), "\n", "\\n");
  return text.size() <= most ? line : fmt::format("{}... ({} bytes)", line, text.size());
}

std::string shell_word(const std::string& text) {
  const auto special = text.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:=");
  return special == std::string::npos && !text.empty() ? text : "'" + mocks::replace_all(text, "'", R"('\'')") + "'";
}

}  // namespace conform
