#include "payload/payload.hpp"
#include "base/text.hpp"
#include "payload/nzb_password.hpp"
#include "support/target.hpp"

namespace weir::fuzz {

// A .torrent, an NZB or a magnet link.
void check(std::string_view input) {
  for (const auto read : {payload::read_file, payload::read_magnet}) {
    const auto got = read(input);
    if (!got) {
      require_readable(got.error());
      continue;
    }
    const bool is_nzb = got->kind == payload::Kind::nzb;
    require(got->name == one_line(got->name) && got->program == one_line(got->program), "names are one line");
    require(got->size >= 0, "a size is not negative");
    require(got->info_hash.size() == (is_nzb ? 0 : 40), "a torrent has an info hash");
    // The outbox keeps the bytes and reads them again. Escaping may have made a magnet too long for that.
    const auto again = read(got->bytes);
    require(again ? again->info_hash == got->info_hash && again->size == got->size : got->bytes.size() > input.size(),
            "what is kept reads back as the same payload");
    if (!is_nzb) continue;
    const auto locked = read(payload::with_password(got->bytes, "<ü&>"));
    require(locked && locked->size == got->size, "an NZB keeps its articles when it is given a password");
  }
}

}  // namespace weir::fuzz
