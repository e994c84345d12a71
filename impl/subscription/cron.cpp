#include "subscription/cron.hpp"

#include <cctz/time_zone.h>

#include <map>

#include "base/text.hpp"

namespace weir::subscription {
namespace {

struct Span {
  int first;
  int last;
  std::string_view names;  // three letters each, from `first` on
};

std::optional<int> read_value(std::string_view text, const Span& span) {
  const auto named = text.size() == 3 ? span.names.find(lower(text)) : std::string_view::npos;
  const auto value = named != std::string_view::npos && named % 3 == 0 ? span.first + static_cast<int>(named / 3)
                                                                       : parse_number<int>(text);
  return value >= span.first && value <= span.last ? value : std::nullopt;
}

std::optional<std::bitset<60>> read_field(std::string_view text, const Span& span) {
  std::bitset<60> field;
  for (const auto entry : split(text, ',')) {
    const auto parts = split(entry, '/');
    const auto ends = split(parts.front(), '-');
    const int step = parts.size() == 2 ? parse_number<int>(parts.back()).value_or(0) : 1;
    const bool is_star = parts.front() == "*";
    const auto from = is_star ? span.first : read_value(ends.front(), span);
    auto to = is_star || (parts.size() == 2 && ends.size() == 1) ? span.last : read_value(ends.back(), span);
    if (span.last == 7 && to == 0 && from > 0) to = 7;  // mon-sun
    if (parts.size() > 2 || ends.size() > 2 || step < 1 || step > 60 || !from || !to || from > to) return std::nullopt;
    for (int value = *from; value <= *to; value += step) field.set(value);
  }
  return field;
}

}  // namespace

Result<Cron> Cron::parse(std::string_view text) {
  static const std::map<std::string, std::string_view> aliases{
      {"@yearly", "0 0 1 1 *"}, {"@annually", "0 0 1 1 *"}, {"@monthly", "0 0 1 * *"}, {"@weekly", "0 0 * * 0"},
      {"@daily", "0 0 * * *"},  {"@midnight", "0 0 * * *"}, {"@hourly", "0 * * * *"}};
  const auto refuse = [](std::string_view why) {
    return fail_as("subscription.schedule_invalid", Errc::invalid, "the schedule {}", why);
  };
  if (text.size() > 120) return refuse("is longer than 120 bytes");
  const auto alias = aliases.find(lower(trim(text)));
  const Strings words = split_list(alias == aliases.end() ? text : alias->second, " \t");
  if (words.size() != 5) {
    return refuse("needs five fields (minute, hour, day, month, weekday) or an alias such as @daily");
  }

  Cron cron;
  const std::array<std::pair<Field*, Span>, 5> fields{{{&cron.minutes_, {0, 59}},
                                                       {&cron.hours_, {0, 23}},
                                                       {&cron.days_, {1, 31}},
                                                       {&cron.months_, {1, 12, "janfebmaraprmayjunjulaugsepoctnovdec"}},
                                                       {&cron.weekdays_, {0, 7, "sunmontuewedthufrisat"}}}};
  for (std::size_t at = 0; const auto& [field, span] : fields) {
    const auto read = read_field(words[at], span);
    if (!read) return refuse(fmt::format("has \"{}\" where {} to {} can stand", words[at], span.first, span.last));
    *field = *read;
    ++at;
  }
  if (cron.weekdays_[0]) cron.weekdays_.set(7);
  cron.takes_either_day_ = !words[2].starts_with('*') && !words[4].starts_with('*');
  if (cron.next_after(Time(), "UTC") == Time::max()) return refuse("never fires");
  return cron;
}

Time Cron::next_after(Time now, const std::string& zone_name) const {
  cctz::time_zone zone = cctz::local_time_zone();
  if (!zone_name.empty()) cctz::load_time_zone(zone_name, &zone);
  const bool is_hourly = hours_.count() == 24;
  Time next = Time::max();
  const auto consider = [&](Time time) { next = time > now ? std::min(next, time) : next; };
  const cctz::civil_day today(cctz::convert(now, zone));
  // Every date meets every weekday within 40 years.
  for (auto day = today; next == Time::max() && day < today + 41 * 366; ++day) {
    const bool by_date = days_[day.day()];
    const bool by_weekday = weekdays_[static_cast<int>(cctz::get_weekday(day)) + 1];
    if (!months_[day.month()] || !(takes_either_day_ ? by_date || by_weekday : by_date && by_weekday)) continue;
    for (int minute = 0; minute < 24 * 60; ++minute) {
      if (!hours_[minute / 60] || !minutes_[minute % 60]) continue;
      const auto found = zone.lookup(cctz::civil_minute(day) + minute);
      if (found.kind != found.SKIPPED) consider(found.pre);
      if (found.kind == found.SKIPPED && !is_hourly) consider(found.trans);
      if (found.kind == found.REPEATED && is_hourly) consider(found.post);
    }
  }
  return next;
}

}  // namespace weir::subscription
