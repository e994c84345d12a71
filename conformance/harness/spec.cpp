#include "conformance/harness/spec.hpp"

#include <algorithm>

namespace conform {
namespace {

// The list items of a page that start in bold, each joined with its indented lines.
Strings bold_items(const std::string& page) {
  Strings items;
  bool open = false;
  for (const std::string& line : mocks::split(page, '\n')) {
    if (open && line.starts_with("  ")) {
      items.back() += " " + mocks::trim(line);
    } else {
      open = line.starts_with("- **");
      if (open) items.push_back(mocks::trim(line));
    }
  }
  return items;
}

Requirement parse_requirement(const std::string& item, const std::string& page) {
  const auto end = item.find(") ");
  const Strings head = mocks::split(item.substr(0, end), '*');
  const auto semicolon = head.size() == 3 ? head[2].find("; ") : std::string::npos;
  if (end != std::string::npos && semicolon != std::string::npos) {
    for (const Level level : {Level::must, Level::should, Level::check}) {
      if (head[2].substr(0, semicolon) != " (" + level_name(level)) continue;
      return {head[1], level, head[2].substr(semicolon + 2), item.substr(end + 2), mocks::split(page, '/')[1], page};
    }
  }
  throw std::runtime_error(page + ": expected \"- **ID** (MUST, SHOULD or check; source) text\" in: " + item);
}

}  // namespace

std::string level_name(Level level) {
  if (level == Level::check) return "check";
  return level == Level::must ? "MUST" : "SHOULD";
}

Spec Spec::load(const std::string& folder) {
  Spec spec;
  for (const std::string& file : mocks::files_below(folder, ".md")) {
    const std::string page = "spec" + file.substr(folder.size());
    if (mocks::split(page, '/').size() < 3 || page.ends_with("/README.md")) continue;
    for (const std::string& item : bold_items(mocks::read_file(file))) {
      const Requirement requirement = parse_requirement(item, page);
      if (!spec.requirements.emplace(requirement.id, requirement).second) {
        throw std::runtime_error(page + ": the id " + requirement.id + " is used twice");
      }
      spec.ids.push_back(requirement.id);
      spec.profiles.insert(requirement.profile);
    }
  }
  if (spec.ids.empty()) throw std::runtime_error("no requirements in " + folder + "; set WEIR_CONFORM_DATA");
  return spec;
}

Level Spec::level_of(const Strings& cited) const {
  Level strongest = Level::check;
  for (const std::string& id : cited) {
    if (!requirements.contains(id)) throw std::runtime_error("a case cites " + id + ", which is not in spec/");
    strongest = std::max(strongest, requirements.at(id).level);
  }
  return strongest;
}

}  // namespace conform
