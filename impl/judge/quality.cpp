#include "judge/quality.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace weir::judge {

Result<Quality> Quality::parse(std::string_view text) {
  Quality quality{.text = join(split_list(text, " "), " ")};
  const auto fill = [](auto& slot, const auto& value) {
    const bool fits = value && slot == std::remove_reference_t<decltype(slot)>{};
    if (fits) slot = *value;
    return fits;
  };
  for (const std::string& word : split_list(text, " ")) {
    const auto group =
        istarts_with(word, "group:") && word.size() > 6 ? std::optional(fold_case(word.substr(6))) : std::nullopt;
    const auto remux = iequals(word, "remux") ? std::optional(true) : std::nullopt;
    if (iequals(word, "any") || fill(quality.group, group) || fill(quality.remux, remux) ||
        fill(quality.resolution, release::resolution_named(word)) ||
        fill(quality.source, release::source_named(word)) || fill(quality.codec, release::codec_named(word))) {
      continue;
    }
    return fail(
        Errc::invalid,
        "cannot read \"{}\": expected at most one each of a resolution, a source, a codec, remux and group:NAME",
        one_line(truncate(word, 40)));
  }
  return quality;
}

bool Quality::has(const release::Name& name) const {
  return (resolution == 0 || resolution == name.resolution) &&
         (source == release::Source::unknown || source == name.source) && (!remux || name.remux) &&
         (codec.empty() || codec == name.codec) && (group.empty() || group == fold_case(name.group));
}

std::size_t Preference::rank_of(const release::Name& name) const {
  return std::ranges::find_if(qualities, [&](const Quality& quality) { return quality.has(name); }) - qualities.begin();
}

std::string quality_text(const release::Name& name) {
  Strings words{name.resolution > 0 ? fmt::format("{}p", name.resolution) : "",
                std::string(release::name_of(name.source)), name.remux ? "remux" : "", std::string(name.codec),
                name.group.empty() ? "" : "group:" + name.group};
  std::erase(words, "");
  return words.empty() ? "none named" : join(words, " ");
}

}  // namespace weir::judge
