#include "payload/programs.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace weir::payload {
namespace {

constexpr std::array program_endings{"exe", "lnk", "scr", "pif", "bat", "cmd", "msi", "msix", "vbs", "vbe", "js",
                                     "jse", "wsf", "hta", "ps1", "cpl", "reg", "jar", "apk",  "dmg", "pkg", "sh"};
constexpr std::array media_endings{"mkv", "mp4",  "avi",  "m4v", "ts",  "m2ts", "mov", "wmv",
                                   "mpg", "mpeg", "webm", "ogm", "flv", "vob",  "iso", "rar"};

// Takes the ending off the name. Windows ignores dots and spaces at the end.
std::string take_ending(std::string_view& name) {
  name = name.substr(0, name.find_last_not_of(". ") + 1);
  const auto dot = name.rfind('.');
  if (dot == std::string_view::npos) return "";
  const std::string_view ending = name.substr(dot + 1);
  name = name.substr(0, dot);
  return lower(ending);
}

bool is_listed(const std::string& ending, const auto& endings) {
  return std::ranges::find(endings, ending) != endings.end();
}

}  // namespace

void ProgramFinder::add_file(std::string_view name, std::int64_t bytes) {
  std::string_view stem = name;
  const std::string ending = take_ending(stem);
  if (is_listed(ending, media_endings) && lower(stem).find("sample") == std::string::npos) {
    media_bytes_ = std::max(media_bytes_, bytes);
  }
  // .com is also how a site signs a file, as in "From example.com".
  if (is_disguised_ || !(is_listed(ending, program_endings) || ending == "com")) return;
  is_disguised_ = is_listed(take_ending(stem), media_endings);
  if (!is_disguised_ && (bytes <= program_bytes_ || (ending == "com" && bytes < 65'536))) return;
  program_ = name;
  program_bytes_ = bytes;
}

}  // namespace weir::payload
