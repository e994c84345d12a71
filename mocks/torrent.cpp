#include "mocks/torrent.hpp"

#include <fmt/core.h>

#include "mocks/encodings.hpp"

namespace mocks {
namespace {

std::string bencoded(const std::string& text) { return fmt::format("{}:{}", text.size(), text); }

}  // namespace

Torrent make_torrent(const std::string& name, const std::string& salt, std::size_t file_size) {
  const std::string content = name + salt + "\n";
  const std::string info = fmt::format("d6:lengthi{}e4:name{}12:piece lengthi16384e6:pieces{}7:privatei1ee",
                                       content.size(), bencoded(replace_all(name, "/", "_")), bencoded(sha1(content)));
  std::string bytes = "d4:info" + info + "e";
  if (file_size > bytes.size()) {
    const std::size_t room = file_size - bytes.size() - std::string_view("7:comment:").size();
    bytes.insert(1, "7:comment" + bencoded(std::string(room - std::to_string(room).size(), '.')));
  }
  const std::string hash = hex(sha1(info));
  return {bytes, hash, "magnet:?xt=urn:btih:" + hash + "&dn=" + url_encode(name)};
}

std::string info_hash_of(const std::string& bytes) {
  if (bytes.starts_with("magnet:")) {
    const Strings hash = regex_find(bytes, "btih:([0-9a-fA-F]{40})");
    return hash.empty() ? "" : lower(hash[1]);
  }
  const auto key = bytes.find("4:infod");
  if (key == std::string::npos) return "";
  return hex(sha1(std::string_view(bytes).substr(key + 6, bytes.size() - key - 7)));
}

}  // namespace mocks
