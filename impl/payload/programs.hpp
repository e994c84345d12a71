#pragma once

#include <cstdint>
#include <string_view>

namespace weir::payload {

// Is told a torrent's files one by one, and says whether they come to a program. A small one beside a real video or
// archive, as some trackers add, does not count.
class ProgramFinder {
 public:
  void add_file(std::string_view name, std::int64_t bytes);
  // The file's name, or nothing.
  std::string_view program() const {
    return is_disguised_ || program_bytes_ >= media_bytes_ ? program_ : std::string_view();
  }

 private:
  std::string_view program_;
  std::int64_t program_bytes_ = -1;
  std::int64_t media_bytes_ = 0;
  bool is_disguised_ = false;  // as in Show.mkv.lnk
};

}  // namespace weir::payload
