#pragma once

#include <string>

namespace mocks {

// A valid private torrent of one small file. It names no tracker, so a client that adds it contacts nobody.
struct Torrent {
  std::string bytes;
  std::string info_hash;  // lower-case hex
  std::string magnet;
};

// `salt` tells torrents of one name apart. A comment outside the info dictionary brings the file to `file_size`.
Torrent make_torrent(const std::string& name, const std::string& salt = "", std::size_t file_size = 0);

// The info hash in a magnet link, or of a file from make_torrent(); "" for anything else.
std::string info_hash_of(const std::string& bytes);

}  // namespace mocks
