#include "judge/item_filter.hpp"

#include <algorithm>

#include "base/json_reader.hpp"
#include "feed/size.hpp"
#include "judge/pattern.hpp"

namespace weir::judge {
namespace {

constexpr std::size_t longest_description_filter = 4096;
constexpr std::size_t longest_list = 256;

std::string key_in(KeyStyle style, std::string key) {
  for (auto at = key.find('_'); style == KeyStyle::camel_case && at != std::string::npos; at = key.find('_')) {
    key.replace(at, 2, 1, static_cast<char>(key[at + 1] - 'a' + 'A'));
  }
  return key;
}

// Calls visit(key, member) for each field.
template <class Filter, class Visit>
void for_each_field(Filter& filter, KeyStyle style, Visit visit) {
  visit(key_in(style, "min_size"), filter.min_size);
  visit(key_in(style, "max_size"), filter.max_size);
  visit(key_in(style, "min_seeders"), filter.min_seeders);
  visit(key_in(style, "freeleech_only"), filter.freeleech_only);
  visit(key_in(style, "description_contains"), filter.description_contains);
  visit(key_in(style, "description_excludes"), filter.description_excludes);
  visit(key_in(style, "resolutions"), filter.resolutions);
  visit(key_in(style, "sources"), filter.sources);
  visit(key_in(style, "groups"), filter.groups);
  visit(key_in(style, "excluded_groups"), filter.excluded_groups);
}

// Each type of member has one reader.

void read_member(JsonReader& reader, const char* key, std::int64_t& bytes) {
  const nlohmann::json& value = reader.field(key);
  const std::string text = value.is_string() ? value.get<std::string>() : value.is_null() ? "" : value.dump();
  const bool is_size = value.is_string() || value.is_number_integer();
  bytes = is_size && !text.starts_with('-') ? feed::parse_size(text) : 0;
  if (bytes > 0 || trim(text).empty() || text == "0") return;
  reader.refuse(fmt::format("{} must be a number of bytes, or a size such as \"700 MB\"", key));
}

void read_member(JsonReader& reader, const char* key, int& count) { reader.read_within(key, count, 0, 1'000'000); }

void read_member(JsonReader& reader, const char* key, bool& flag) { reader.read(key, flag); }

void read_member(JsonReader& reader, const char* key, std::string& words) {
  reader.read(key, words);
  if (words.size() <= longest_description_filter) return;
  reader.refuse(fmt::format("{} is longer than {} bytes", key, longest_description_filter));
}

void read_member(JsonReader& reader, const char* key, Strings& list) {
  reader.read_list(key, list, "\n,");
  if (list.size() > longest_list) reader.refuse(fmt::format("{} has more than {} entries", key, longest_list));
}

template <class Value, class Parse>
void read_words(JsonReader& reader, const char* key, std::vector<Value>& values, Parse parse, const char* choices) {
  Strings words;
  read_member(reader, key, words);
  for (const std::string& word : words) {
    const auto value = parse(word);
    if (!value) {
      return reader.refuse(fmt::format("{}: \"{}\" is not one of {}", key, one_line(truncate(word, 40)), choices));
    }
    if (std::ranges::count(values, *value) == 0) values.push_back(*value);
  }
}

void read_member(JsonReader& reader, const char* key, std::vector<int>& resolutions) {
  auto as_words = nlohmann::json::object({{key, reader.field(key)}});
  for (nlohmann::json& entry : as_words[key]) {
    if (entry.is_number_integer()) entry = entry.dump();
  }
  JsonReader words(as_words);
  read_words(words, key, resolutions, release::resolution_named,
             "360p, 480p, 540p, 576p, 720p, 1080p, 1440p, 2160p and 4320p");
  if (!words.status()) reader.refuse(words.status().error().message);
}

void read_member(JsonReader& reader, const char* key, std::vector<release::Source>& sources) {
  read_words(reader, key, sources, release::source_named, "cam, tv, dvd, webrip, webdl and bluray");
}

Strings spelled(const std::vector<int>& resolutions) {
  Strings words;
  for (const int lines : resolutions) words.push_back(lines == 0 ? "" : fmt::format("{}p", lines));
  return words;
}

Strings spelled(const std::vector<release::Source>& sources) {
  Strings words;
  for (const release::Source source : sources) words.emplace_back(release::name_of(source));
  return words;
}

template <class Value>
Value spelled(const Value& value) {
  return value;
}

std::string size_text(std::int64_t bytes) {
  constexpr std::array units{"bytes", "KiB", "MiB", "GiB", "TiB"};
  auto amount = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; amount >= 1024 && unit + 1 < units.size(); ++unit) amount /= 1024;
  return fmt::format("{:.4g} {}", amount, units.at(unit));
}

std::optional<Rejection> check_description(const ItemFilter& filter, std::string_view text, KeyStyle style) {
  const auto has = [&](const std::string& words, BlankAlternative blank) {
    return compile_words(words, blank)->match(Title(text)) == Match::yes;
  };
  const auto rejection = [&](const char* key, const std::string& wanted) {
    return Rejection{key_in(style, key), wanted, text.empty() ? "no description" : one_line(truncate(text, 200))};
  };
  if (!filter.description_contains.empty() && !has(filter.description_contains, BlankAlternative::everything)) {
    return rejection("description_contains", filter.description_contains);
  }
  if (!filter.description_excludes.empty() && has(filter.description_excludes, BlankAlternative::nothing)) {
    return rejection("description_excludes", "none of " + filter.description_excludes);
  }
  return std::nullopt;
}

std::optional<Rejection> check_lists(const ItemFilter& filter, std::string_view title, KeyStyle style) {
  if (filter.resolutions.empty() && filter.sources.empty() && filter.groups.empty() && filter.excluded_groups.empty()) {
    return {};
  }
  const release::Name name = release::parse_name(title);
  const auto is_on = [](const Strings& list, const std::string& got) {
    return std::ranges::any_of(list, [&](const std::string& one) { return fold_case(one) == fold_case(got); });
  };
  const std::array<std::tuple<const char*, Strings, std::string>, 3> lists{
      {{"resolutions", spelled(filter.resolutions), spelled(std::vector{name.resolution})[0]},
       {"sources", spelled(filter.sources), std::string(release::name_of(name.source))},
       {"groups", filter.groups, name.group}}};
  for (const auto& [key, wanted, got] : lists) {
    if (!wanted.empty() && !is_on(wanted, got)) {
      return Rejection{key, join(wanted, " or "), got.empty() ? "none named" : got};
    }
  }
  if (!is_on(filter.excluded_groups, name.group)) return std::nullopt;
  return Rejection{key_in(style, "excluded_groups"), "none of " + join(filter.excluded_groups, ", "), name.group};
}

}  // namespace

std::optional<Rejection> check_size(const ItemFilter& filter, std::int64_t bytes, KeyStyle style) {
  if (bytes > 0 && bytes < filter.min_size) {
    return Rejection{key_in(style, "min_size"), "at least " + size_text(filter.min_size), size_text(bytes)};
  }
  if (filter.max_size > 0 && bytes > filter.max_size) {
    return Rejection{key_in(style, "max_size"), "at most " + size_text(filter.max_size), size_text(bytes)};
  }
  return std::nullopt;
}

std::optional<Rejection> check_item(const ItemFilter& filter, const feed::Item& item, KeyStyle style) {
  if (auto rejection = check_lists(filter, item.title, style)) return rejection;
  if (auto rejection = check_size(filter, item.size, style)) return rejection;
  if (item.seeders && *item.seeders < filter.min_seeders) {
    return Rejection{key_in(style, "min_seeders"), fmt::format("at least {}", filter.min_seeders),
                     std::to_string(*item.seeders)};
  }
  if (filter.freeleech_only && !item.freeleech) {
    return Rejection{key_in(style, "freeleech_only"), "freeleech", "not marked as freeleech"};
  }
  return check_description(filter, item.description, style);
}

Result<ItemFilter> read_item_filter(const nlohmann::json& object, KeyStyle style, ItemFilter stored) {
  JsonReader reader(object);
  for_each_field(stored, style, [&](const std::string& key, auto& value) {
    if (reader.mentions(key.c_str())) read_member(reader, key.c_str(), value = {});
  });
  TRY(reader.status());
  if (stored.max_size == 0 || stored.min_size <= stored.max_size) return stored;
  return fail(Errc::invalid, "{} is greater than {}", key_in(style, "min_size"), key_in(style, "max_size"));
}

nlohmann::json write_item_filter(const ItemFilter& filter, KeyStyle style) {
  auto object = nlohmann::json::object();
  for_each_field(filter, style, [&]<class Value>(const std::string& key, const Value& value) {
    if (value != Value{}) object[key] = spelled(value);
  });
  return object;
}

}  // namespace weir::judge
