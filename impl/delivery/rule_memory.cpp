#include "delivery/rule_memory.hpp"

#include "judge/save_path.hpp"
#include "store/categories.hpp"

namespace weir::delivery {
namespace {

// A DVD and 4K are also how software and games are described.
bool is_video(std::string_view title) {
  const release::Name name = release::parse_name(title);
  const bool has_video_source = name.source != release::Source::unknown && name.source != release::Source::dvd;
  return has_video_source || !name.codec.empty() || name.season_pack ||
         (name.resolution > 0 && name.resolution != 2160) || lower(title).find("2160p") != std::string::npos ||
         !release::parse_plain_name(title).episodes.empty() || (!name.absolute.empty() && title.starts_with('['));
}

}  // namespace

judge::Memory memory_with_grabs(store::Sql& sql, store::Id id, const judge::Rule& rule, const judge::History& history,
                                Time now) {
  using enum store::GrabState;
  judge::Memory memory(rule, history);
  for (const store::Grab& grab : store::grabs_of_rule(sql, id, queued)) {
    memory.last_match = std::max(memory.last_match.value_or(Time()), grab.changed_at);
    const auto waits_until = std::min(grab.waits_until(now), std::optional(grab.created_at + rule.preference.wait));
    memory.remember(grab.title, grab.id, waits_until);
  }
  if (!rule.compares_copies()) return memory;
  for (const auto state : {delivered, already}) {
    for (const store::Grab& grab : store::grabs_of_rule(sql, id, state)) {
      // A duplicate of another grab went to no client, and is had only if the rule's history says so.
      if (!grab.client.empty()) memory.remember(grab.title, grab.id);
    }
  }
  return memory;
}

std::string save_path_of(store::Sql& sql, const store::Grab& grab) {
  if (!grab.options.save_path.empty()) return grab.options.save_path;
  std::string pattern = store::category_or_default(sql, grab.options.category).save_path;
  if (pattern.find('{') == std::string::npos) return pattern;
  const judge::Rule rule = store::find_rule(sql, grab.rule_id.value_or(0)).value_or(store::StoredRule{}).rule;
  return judge::fill_save_path(pattern, judge::name_for(rule, grab.title));
}

std::optional<std::string> suspicion_of(const judge::Rule* rule, std::string_view title,
                                        const payload::Payload& payload) {
  if (!payload.program.empty() && is_video(title)) {
    return fmt::format("it is named as a video, but holds the program \"{}\"", payload.program);
  }
  const auto wrong =
      rule != nullptr ? judge::check_size(rule->filter, payload.size, judge::KeyStyle::camel_case) : std::nullopt;
  if (!wrong) return std::nullopt;
  return fmt::format("its real size is {}, and {} wants {}", wrong->got, wrong->field, wrong->wanted);
}

}  // namespace weir::delivery
