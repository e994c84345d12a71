#include "release/name.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "base/text.hpp"
#include "judge/save_path.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  weir::release::parse_plain_name(text);
  const auto name = weir::release::parse_name(text);
  if (!std::ranges::is_sorted(name.episodes) || !std::ranges::is_sorted(name.absolute)) std::abort();
  if (!weir::is_utf8(name.title) || !weir::is_utf8(name.group)) std::abort();
  const std::string folder = weir::judge::fill_save_path("{title}", name);
  if (folder.empty() || folder.starts_with('.') || folder.find_first_of("/\\") != std::string::npos) std::abort();
  return 0;
}
