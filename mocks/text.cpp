#include "mocks/text.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <map>
#include <mutex>
#include <regex>

namespace mocks {
namespace {

const std::regex& compiled_regex(const std::string& pattern) {
  static std::mutex mutex;
  static std::map<std::string, std::regex> all;
  const std::lock_guard lock(mutex);
  return all.try_emplace(pattern, pattern).first->second;
}

}  // namespace

std::string field(const Fields& fields, std::string_view name) {
  for (const auto& [key, value] : fields) {
    if (lower(key) == lower(name)) return value;
  }
  return "";
}

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

std::string lower(std::string_view text) { return boost::to_lower_copy(std::string(text)); }
std::string trim(std::string_view text) { return boost::trim_copy(std::string(text)); }

Strings split(std::string_view text, char separator) {
  Strings pieces;
  for (std::size_t start = 0; start < text.size();) {
    const auto end = std::min(text.find(separator, start), text.size());
    if (end > start) pieces.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return pieces;
}

std::string join(const Strings& pieces, std::string_view separator) {
  return fmt::to_string(fmt::join(pieces, separator));
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  if (from.empty()) return text;
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

Strings regex_find(const std::string& text, const std::string& pattern) {
  std::smatch match;
  std::regex_search(text, match, compiled_regex(pattern));
  return {match.begin(), match.end()};
}

std::string regex_replace(const std::string& text, const std::string& pattern, const std::string& replacement) {
  return std::regex_replace(text, compiled_regex(pattern), replacement);
}

}  // namespace mocks
