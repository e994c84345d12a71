#include "release/dates.hpp"

#include <utility>

#include "base/text.hpp"

namespace weir::release {

Date date_at(const Tokens& tokens, int at) {
  if (!tokens[at].is_number() || !tokens[at + 1].is_number(2)) return std::nullopt;
  Token year = tokens[at], month = tokens[at + 1], day = tokens[at + 2];
  if (month.gap != day.gap || month.gap.size() != 1 || !month.follows(" ._-+/")) return {};
  if (!year.is_year()) {
    std::swap(year, day);
    if (day.text.size() != 2 || month.text.size() != 2) return std::nullopt;
    if (month.number > 12) std::swap(month, day);
  }
  if (!year.is_year() || !month.is_number(2) || !day.is_number(2)) return std::nullopt;
  if ((month.text == "5" || month.text == "7") && day.text == "1") return std::nullopt;  // a film's year and sound
  const auto date = std::chrono::year(year.number) / month.number / day.number;
  return date.ok() ? std::optional(date) : std::nullopt;
}

Date loose_date(const Tokens& tokens, int at, int& end) {
  const auto checked = [&](int year, int month, int day, int count) {
    const auto date = std::chrono::year(year) / month / day;
    end = at + count;
    return year >= 1900 && year <= 2099 && month <= 12 && day <= 31 && date.ok() ? Date(date) : Date();
  };
  const Token &first = tokens[at], &second = tokens[at + 1];
  const int number = first.number;
  if (first.is_tag() || !tokens.begins_word(at) || (number < 0 && !first.is(Kind::month))) return std::nullopt;
  if (number > 0 && first.text.size() >= 6 && !second.is_glued()) {
    const int year = number / 10000 + (first.text.size() == 6 && number < 500000 ? 2000 : 0);
    return checked(year, number / 100 % 100, number % 100, 1);
  }
  if (first.is_year() && second.is_number(2) && second.number > 12 && tokens[at + 2].text.size() == 2) {
    return tokens[at + 2].is_number() && second.gap == tokens[at + 2].gap
               ? checked(number, tokens[at + 2].number, second.number, 3)
               : Date();
  }
  const int day = number < 0 ? at + 1 : at;
  const int suffix = tokens[day + 1].is_glued() && tokens[day + 1].text.size() == 2 ? 1 : 0;
  const Token &month = number < 0 ? first : tokens[at + 1 + suffix], &year = tokens[at + 2 + suffix];
  if (!month.is(Kind::month) || !tokens[day].is_number(2) || !year.is_year()) return std::nullopt;
  return checked(year.number, *parse_number<int>(month.term.value), tokens[day].number, 3 + suffix);
}

}  // namespace weir::release
