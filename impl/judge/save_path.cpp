#include "judge/save_path.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace weir::judge {

std::string fill_save_path(std::string_view pattern, const release::Name& name) {
  const int aired = name.air_date ? static_cast<int>(name.air_date->year()) : 0;
  const int year = name.year > 0 ? name.year : aired;
  const int season = name.season.value_or(aired > 0 ? aired : 1);
  // No value is empty, so the pattern's own dots and slashes never close up into ".." or a root.
  const std::string title = file_name_for(name.title.empty() ? "Unknown" : name.title);
  const Fields values{{"{title}", title.starts_with('~') ? "_" + title.substr(1) : title},
                      {"{season}", std::to_string(season)},
                      {"{season:02}", fmt::format("{:02}", season)},
                      {"{year}", year > 0 ? std::to_string(year) : "Unknown"}};
  const std::string text =
      year > 0 ? std::string(pattern) : replace_all(std::string(pattern), "{title} ({year})", "{title}");
  std::string path;
  for (std::string_view rest = text; !rest.empty();) {
    const auto field = std::ranges::find_if(values, [&](const auto& value) { return rest.starts_with(value.first); });
    path += field == values.end() ? rest.substr(0, 1) : std::string_view(field->second);
    rest.remove_prefix(field == values.end() ? 1 : field->first.size());
  }
  return path;
}

}  // namespace weir::judge
