#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/error.hpp"

namespace weir::payload {

// A file is anything else: it has been downloaded to its folder under a dot name, and has no bytes here.
enum class Kind { torrent, magnet, nzb, file };

// What a download client is given.
struct Payload {
  Kind kind = Kind::torrent;
  std::string bytes;      // the file, or the magnet link
  std::string info_hash;  // 40 lower-case hex digits: the v1 hash, else the start of the v2 hash. Empty for an NZB
  std::string name;       // the name that it states for itself, if any; valid UTF-8
  std::int64_t size = 0;  // of the content; 0 is unknown
  bool single_file = false;
  std::string v2_hash;  // the start of the v2 hash, if it has one. Some clients know a hybrid torrent by this
  std::string program;  // the file that makes it a program, if its list shows one. It is not stored
};

// A .torrent or an NZB, told by its content. The error says what the bytes are instead, and reads on from
// the address that they came from: "is not a torrent or an NZB: an HTML page came back".
Result<Payload> read_file(std::string_view content);
Result<Payload> read_magnet(std::string_view link);

}  // namespace weir::payload
