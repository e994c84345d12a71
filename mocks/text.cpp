#include "mocks/text.hpp"

#include <fmt/core.h>
#include <openssl/sha.h>
#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <regex>
#include <sstream>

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

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& letter : result) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return result;
}

std::string trim(std::string_view text) {
  const auto first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) return "";
  return std::string(text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1));
}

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
  std::string result;
  for (const std::string& piece : pieces) result.append(&piece == pieces.data() ? "" : separator).append(piece);
  return result;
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

std::string url_encode(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool plain = std::isalnum(byte) != 0 || contains("-._~", {&letter, 1});
    result += plain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return result;
}

std::string url_decode(std::string_view text) {
  const auto is_hex = [&](std::size_t at) {
    return at < text.size() && std::isxdigit(static_cast<unsigned char>(text[at])) != 0;
  };
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool escape = text[at] == '%' && is_hex(at + 1) && is_hex(at + 2);
    result += escape ? static_cast<char>(std::stoi(std::string(text.substr(at + 1, 2)), nullptr, 16)) : text[at];
    if (escape) at += 2;
  }
  return result;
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
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

std::string sha1(std::string_view bytes) {
  std::string digest(SHA_DIGEST_LENGTH, '\0');
  SHA1(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
       reinterpret_cast<unsigned char*>(digest.data()));
  return digest;
}

std::string sha256(std::string_view bytes) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
         reinterpret_cast<unsigned char*>(digest.data()));
  return digest;
}

std::string hex(std::string_view bytes) {
  std::string result;
  for (const char byte : bytes) result += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  return result;
}

std::int64_t unix_now() { return std::time(nullptr); }

std::string rfc2822(std::int64_t unix_time) {
  const std::time_t time = unix_time;
  std::tm parts{};
  std::array<char, 40> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%a, %d %b %Y %T +0000", gmtime_r(&time, &parts))};
}

std::string read_file(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path + ": " + std::strerror(errno));
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

void write_file(const std::string& path, std::string_view bytes) {
  std::error_code shows_below;
  std::filesystem::create_directories(std::filesystem::path(path).parent_path(), shows_below);
  std::ofstream file(path, std::ios::binary);
  if (!(file << bytes << std::flush)) throw std::runtime_error("cannot write " + path + ": " + std::strerror(errno));
}

Strings files_below(const std::string& folder, std::string_view suffix) {
  Strings files;
  std::error_code gone;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder, gone)) {
    if (entry.is_regular_file(gone) && entry.path().string().ends_with(suffix)) files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  return files;
}

}  // namespace mocks
