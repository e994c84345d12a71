#include "feed/date.hpp"

#include <unicode/timezone.h>

#include <algorithm>
#include <array>
#include <memory>

#include "base/text.hpp"

namespace weir::feed {
namespace {

constexpr std::size_t max_date_bytes = 128;

// clang-format off
constexpr std::array<std::array<std::string_view, 12>, 9> month_names{{
    {"january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november", "december"},
    {"januar", "februar", "märz", "april", "mai", "juni", "juli", "august", "september", "oktober", "november", "dezember"},
    {"janvier", "février", "mars", "avril", "mai", "juin", "juillet", "août", "septembre", "octobre", "novembre", "décembre"},
    {"enero", "febrero", "marzo", "abril", "mayo", "junio", "julio", "agosto", "septiembre", "octubre", "noviembre", "diciembre"},
    {"gennaio", "febbraio", "marzo", "aprile", "maggio", "giugno", "luglio", "agosto", "settembre", "ottobre", "novembre", "dicembre"},
    {"janeiro", "fevereiro", "março", "abril", "maio", "junho", "julho", "agosto", "setembro", "outubro", "novembro", "dezembro"},
    {"januari", "februari", "maart", "april", "mei", "juni", "juli", "augustus", "september", "oktober", "november", "december"},
    {"января", "февраля", "марта", "апреля", "мая", "июня", "июля", "августа", "сентября", "октября", "ноября", "декабря"},
    {"jänner", "fevrier", "mrz", "", "maj", "", "", "aout", "", "", "", "decembre"},
}};

// Minutes east of UTC. The North American ones have their RFC 822 meaning; other ambiguous ones are left out.
constexpr std::pair<std::string_view, int> zone_names[] = {
    {"gmt", 0}, {"z", 0}, {"utc", 0}, {"ut", 0}, {"est", -300}, {"edt", -240}, {"cst", -360}, {"cdt", -300},
    {"mst", -420}, {"mdt", -360}, {"pst", -480}, {"pdt", -420}, {"akst", -540}, {"akdt", -480}, {"hst", -600},
    {"wet", 0}, {"west", 60}, {"bst", 60}, {"cet", 60}, {"cest", 120}, {"met", 60}, {"mest", 120}, {"mez", 60},
    {"mesz", 120}, {"eet", 120}, {"eest", 180}, {"msk", 180}, {"sast", 120}, {"hkt", 480}, {"sgt", 480}, {"jst", 540},
    {"kst", 540}, {"awst", 480}, {"acst", 570}, {"acdt", 630}, {"aest", 600}, {"aedt", 660}, {"nzst", 720},
    {"nzdt", 780}, {"brt", -180}};
// clang-format on

constexpr std::string_view filler_words[] = {"t", "st", "nd", "rd", "th", "er", "at", "of", "de", "um", "uhr", "à"};

// 1 to 12 for a month's name or its first three or more letters, else 0.
int month_number(std::string_view word) {
  if (word.size() < 3) return 0;
  for (const auto& language : month_names) {
    const auto fits = [&](std::string_view name) { return name.starts_with(word); };
    const auto month = std::ranges::find_if(language, fits);
    if (month == language.end()) continue;
    return std::any_of(month + 1, language.end(), fits) ? 0 : static_cast<int>(month - language.begin()) + 1;
  }
  return 0;
}

std::optional<Seconds> offset_in_region(std::string_view region, Time local) {
  const std::unique_ptr<icu::TimeZone> zone(icu::TimeZone::createTimeZone(icu::UnicodeString::fromUTF8(region)));
  if (*zone == icu::TimeZone::getUnknown()) return std::nullopt;
  int standard = 0, daylight = 0;
  UErrorCode status = U_ZERO_ERROR;
  zone->getOffset(static_cast<UDate>(unix_seconds(local)) * 1000, true, standard, daylight, status);
  return Seconds((standard + daylight) / 1000);
}

// Collects the parts of a date in whatever order they come, then checks that they make exactly one instant.
class DateReader {
 public:
  explicit DateReader(std::string_view text) : rest_(text) {}

  std::optional<Time> read() {
    while (!rest_.empty()) {
      if (!read_part()) return std::nullopt;
    }
    const auto day = calendar_day();
    if (!day || !day->ok() || day->year() < std::chrono::year(1900)) return std::nullopt;
    const Time local = std::chrono::sys_days(*day) + time_.value_or(0s);
    const auto offset = offset_ ? offset_ : region_.empty() ? named_offset_ : offset_in_region(region_, local);
    return offset ? std::optional(local - *offset) : std::nullopt;
  }

 private:
  struct Number {
    int value = 0;
    std::size_t digits = 0;
  };

  static constexpr auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  static constexpr auto is_letter = [](char c) { return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || (c & 0x80) != 0; };

  template <class Test>
  std::string_view take_while(Test test) {
    const auto taken = rest_.substr(0, std::ranges::find_if_not(rest_, test) - rest_.begin());
    rest_.remove_prefix(taken.size());
    return taken;
  }

  bool skip(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  Number take_number() {
    const auto digits = take_while(is_digit);
    Number number{0, digits.size()};
    for (const char digit : digits.substr(0, 9)) number.value = number.value * 10 + (digit - '0');
    return number;
  }

  bool read_part() {
    const char next = rest_.front();
    if (rest_.starts_with("\u00a0") || rest_.starts_with("\u202f")) {  // the no-break spaces of locale formats
      rest_.remove_prefix(next == '\xc2' ? 2 : 3);
      return true;
    }
    if (is_digit(next)) return read_number();
    if (is_letter(next)) return read_word();
    rest_.remove_prefix(1);
    if ((next == '+' || next == '-') && time_) return read_offset(next == '-' ? -1 : 1);
    if (next == '(' || next == '[') return read_comment();
    return std::string_view(" ,.-/\t\r\n").find(next) != std::string_view::npos;
  }

  // A comment only repeats a zone, unless it is the only one given.
  bool read_comment() {
    const auto comment = take_while([](char c) { return c != ')' && c != ']'; });
    if (!has_zone_) name_zone(comment, lower(comment));
    return skip(')') || skip(']');
  }

  bool read_number() {
    const auto [value, digits] = take_number();
    if (digits <= 2 && skip(':')) return read_time(value);
    if (count_ == 3) return digits == 6 && set_time(value / 10000, value / 100 % 100, value % 100);
    if (digits == 8 && count_ == 0) {
      numbers_ = {{{value / 10000, 4}, {value / 100 % 100, 2}, {value % 100, 2}}};
      count_ = 3;
      return true;
    }
    numbers_[count_++] = {value, digits};
    if (count_ == 1) dotted_ = rest_.starts_with('.');
    if (count_ < 3) skip('-');
    return digits <= 2 || digits == 4;
  }

  bool read_time(int hour) {
    const auto minute = take_number();
    const auto second = skip(':') ? take_number() : Number{0, 2};
    if (skip('.')) take_while(is_digit);
    const auto fits = [](Number number) { return number.digits == 1 || number.digits == 2; };
    return fits(minute) && fits(second) && set_time(hour, minute.value, second.value);
  }

  bool set_time(int hour, int minute, int second) {
    if (time_ || minute > 59 || second > 60) return false;
    time_ = Seconds(hour * 3600 + minute * 60 + second);
    return *time_ <= 24h;
  }

  bool read_offset(int sign) {
    const auto [value, digits] = take_number();
    const int hours = digits > 2 ? value / 100 : value;
    const Number minutes = digits > 2 ? Number{value % 100, 2} : skip(':') ? take_number() : Number{0, 2};
    if (offset_ || digits == 0 || digits > 4 || hours > 14 || minutes.digits != 2 || minutes.value > 59) return false;
    offset_ = Seconds(sign * (hours * 3600 + minutes.value * 60));
    return has_zone_ = true;
  }

  bool read_word() {
    const std::string_view start = rest_;
    take_while(is_letter);
    if (time_ && count_ > 0 && rest_.starts_with('/')) take_while([](char c) { return c != ' '; });
    const auto written = start.substr(0, start.size() - rest_.size());
    if (count_ == 0 && !time_) {  // a weekday in any language, then perhaps the month
      leading_word_ = written;
      return ++leading_words_ <= 2;
    }
    std::string word = fold_case(written);
    if (const int month = month_ == 0 && count_ < 3 ? month_number(word) : 0; month != 0) {
      month_ = month;
      skip('-');
      return true;
    }
    if (std::ranges::count(filler_words, word) != 0) return true;
    if (!time_) return word == "gmt" || word == "utc" || word == "z";
    if (rest_.starts_with(".m") || rest_.starts_with(".M")) {
      rest_.remove_prefix(2);
      word += 'm';
    }
    if (word == "am" || word == "pm") return apply_meridiem(word == "pm");
    name_zone(written, word);
    return true;
  }

  bool apply_meridiem(bool afternoon) {
    if (*time_ >= 13h) return afternoon;
    time_ = *time_ % 12h + (afternoon ? 12h : 0h);
    return true;
  }

  void name_zone(std::string_view written, std::string_view word) {
    const auto* known = std::ranges::find(zone_names, word, [](const auto& zone) { return zone.first; });
    const bool usable = known != std::end(zone_names) && !has_zone_;
    named_offset_ = usable ? std::optional(Seconds(known->second * 60)) : std::nullopt;
    if (written.find('/') != std::string_view::npos) region_ = written;
    has_zone_ = true;
  }

  std::optional<std::chrono::year_month_day> calendar_day() const {
    const auto make = [](Number year, int month, int day) -> std::optional<std::chrono::year_month_day> {
      if (year.digits == 1 || month > 12 || day > 31) return std::nullopt;
      const int century = year.digits == 4 ? 0 : year.value < 50 ? 2000 : 1900;  // RFC 2822, 4.3
      return std::chrono::year(century + year.value) / month / day;
    };
    const auto [a, b, c] = numbers_;
    if (count_ == 2) {
      const int month = month_ != 0 ? month_ : month_number(fold_case(leading_word_));
      return a.digits == 4 ? make(a, month, b.value) : make(b, month, a.value);
    }
    if (count_ != 3 || month_ != 0) return std::nullopt;
    if (a.digits == 4) return make(a, b.value, c.value);
    if (c.digits != 4) return std::nullopt;
    if (b.value > 12) return make(c, a.value, b.value);
    return dotted_ || a.value > 12 || a.value == b.value ? make(c, b.value, a.value) : std::nullopt;
  }

  std::string_view rest_, leading_word_, region_;
  std::array<Number, 3> numbers_;
  std::size_t count_ = 0;
  int leading_words_ = 0, month_ = 0;
  bool dotted_ = false;  // 03.04.2026 has the day first wherever it is written
  bool has_zone_ = false;
  std::optional<Seconds> time_, offset_, named_offset_ = 0s;
};

}  // namespace

std::optional<Time> parse_date(std::string_view text) {
  text = trim(text);
  if (text.size() > max_date_bytes) return std::nullopt;
  if (const auto seconds = parse_number<std::uint32_t>(text); seconds && text.size() == 10 && text[0] == '1') {
    return Time(Seconds(*seconds));
  }
  return DateReader(text).read();
}

}  // namespace weir::feed
