#include "feed/swarm.hpp"

#include <algorithm>

namespace weir::feed {
namespace {

constexpr std::size_t longest_summary = 512;  // a tracker's line of facts; what is longer is prose

// The word or number that follows a label, as in "Seeders: 12". Nothing if the label is not there.
std::optional<std::string_view> after_label(std::string_view text, std::string_view label) {
  const auto at = text.find(label);
  if (at == std::string_view::npos) return std::nullopt;
  text.remove_prefix(at + label.size());
  text.remove_prefix(std::min(text.find_first_not_of(" :=?"), text.size()));
  return text.substr(0, text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789"));
}

bool is_denial(std::string_view word) { return word == "0" || iequals(word, "no") || iequals(word, "false"); }

bool says_freeleech(const std::string& text) {
  const auto answer = after_label(text, "freeleech");
  if (!answer) return text.find("[fl]") != std::string::npos;
  const std::string_view before = std::string_view(text).substr(0, text.find("freeleech"));
  const bool is_partial = before.ends_with("% ") && !before.ends_with("100% ");
  return !is_denial(*answer) && !is_partial && !before.ends_with("not ") && !before.ends_with("no ") &&
         !before.ends_with("non-");
}

}  // namespace

void read_swarm(Item& item, std::string_view seeders_element, std::string_view freeleech_element) {
  const std::string summary = lower(truncate(item.description, longest_summary));
  item.seeders = parse_number<int>(find_field(item.attributes, "seeders").value_or(seeders_element));
  if (!item.seeders) item.seeders = parse_number<int>(after_label(summary, "seeders:").value_or(""));
  if (item.seeders < 0) item.seeders.reset();  // some write -1 for unknown

  if (const auto factor = find_field(item.attributes, "downloadvolumefactor")) {
    item.freeleech = parse_number<double>(*factor) == 0.0;
  } else if (!freeleech_element.empty()) {
    item.freeleech = !is_denial(freeleech_element);
  } else {
    const auto is_tag = [](const auto& attribute) {
      return attribute.first == "tag" && iequals(attribute.second, "freeleech");
    };
    item.freeleech =
        std::ranges::any_of(item.attributes, is_tag) || says_freeleech(lower(item.title)) || says_freeleech(summary);
  }
}

}  // namespace weir::feed
