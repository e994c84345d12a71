#include "cli/terminal.hpp"

#include <sys/ioctl.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <numeric>

#include "config/data_dir.hpp"

namespace weir::cli {
namespace {

constexpr std::array<std::pair<char, Seconds>, 5> span_units{
    {{'w', 168h}, {'d', 24h}, {'h', 1h}, {'m', 1min}, {'s', 1s}}};

// The bytes and the width of the longest beginning that is no wider than `most`.
std::pair<std::size_t, std::size_t> measure(std::string_view text, std::size_t most) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  std::size_t width = 0;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end) {
    UChar32 character = 0;
    U8_NEXT(bytes, end, text.size(), character);
    if ((U_GET_GC_MASK(character) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0) continue;
    const auto kind = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
    const std::size_t own = kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
    if (own > most - width) return {start, width};
    width += own;
  }
  return {text.size(), width};
}

}  // namespace

std::size_t width_of(std::string_view text) { return measure(text, SIZE_MAX).second; }

std::string cut_to_width(std::string_view text, std::size_t width) {
  if (width_of(text) <= width) return std::string(text);
  return std::string(text.substr(0, measure(text, width - 1).first)) + "…";
}

Screen Screen::of(int fd) {
  winsize size{};
  if (::ioctl(fd, TIOCGWINSZ, &size) != 0) return {};
  return {.columns = size.ws_col > 0 ? size.ws_col : 80U,
          .colour = !config::environment("NO_COLOR") && config::environment("TERM") != "dumb"};
}

std::string Screen::paint(const Cell& cell) const {
  if (!colour || cell.style == Style::plain) return one_line(cell.text);
  return fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(cell.style), one_line(cell.text));
}

std::string Screen::table(std::vector<std::vector<Cell>> rows) const {
  constexpr std::size_t gap = 2;
  constexpr std::size_t narrowest = 4;
  std::vector<std::size_t> widths;
  for (auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t at = 0; at < row.size(); ++at) {
      row[at].text = one_line(row[at].text);
      widths[at] = std::max(widths[at], width_of(row[at].text));
    }
  }
  if (widths.empty()) return "";
  while (columns > 0 && std::accumulate(widths.begin(), widths.end(), gap * (widths.size() - 1)) > columns) {
    std::size_t& widest = *std::ranges::max_element(widths);
    if (widest <= narrowest) break;
    widest = std::min(widest - 1, columns);
  }
  std::string out;
  for (const auto& row : rows) {
    std::size_t owed = 0;  // spaces, which the end of a line does without
    for (std::size_t at = 0; at < row.size(); ++at) {
      const std::string text = cut_to_width(row[at].text, widths[at]);
      if (!text.empty()) out.append(std::exchange(owed, 0), ' ').append(paint({text, row[at].style}));
      owed += widths[at] - width_of(text) + gap;
    }
    out += '\n';
  }
  return out;
}

std::string show_span(Seconds span) {
  for (const auto& [letter, unit] : span_units) {
    if (span >= 2 * unit || span == unit) return fmt::format("{}{}", span / unit, letter);
  }
  return "0s";
}

std::string show_relative(Time time, Time now) {
  if (std::chrono::abs(time - now) < 2s) return "now";
  return time < now ? show_span(now - time) + " ago" : "in " + show_span(time - now);
}

std::string show_size(std::int64_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);

  const char* prefix = "KMGTPE";
  for (; bytes >= 1024 * 1024; bytes /= 1024) ++prefix;
  return fmt::format("{:.1f} {}iB", static_cast<double>(bytes) / 1024, *prefix);
}

std::string show_progress(std::int64_t done, std::int64_t total) {
  if (total <= 0) return show_size(done);
  const int percent =
      static_cast<int>(std::clamp(100.0 * static_cast<double>(done) / static_cast<double>(total), 0.0, 100.0));
  return fmt::format("[{:<10}] {}% of {}", std::string(percent / 10, '='), percent, show_size(total));
}

std::string counted(std::int64_t count, std::string_view thing) {
  if (count != 1 && thing.ends_with("ry")) return fmt::format("{} {}ies", count, thing.substr(0, thing.size() - 1));
  return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

std::optional<Seconds> parse_span(std::string_view text) {
  std::optional<Seconds> total;
  for (const auto& [letter, unit] : span_units) {
    const auto end = text.find(letter);
    if (end == std::string_view::npos) continue;
    const auto count = parse_number<std::uint32_t>(trim(text.substr(0, end)));
    if (!count) return std::nullopt;
    total = total.value_or(0s) + *count * unit;
    text.remove_prefix(end + 1);
  }
  return trim(text).empty() ? total : std::nullopt;
}

Spinner::Spinner(std::string_view label) {
  const Screen screen = Screen::of(STDERR_FILENO);
  if (screen.columns < 10 || config::environment("TERM") == "dumb") return;
  thread_ = std::jthread([screen, label = one_line(label)](std::stop_token stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any never;
    int frame = 0;
    while (!never.wait_for(lock, stop, 250ms, [&] { return stop.stop_requested(); })) {
      const auto line = fmt::format("{} {} {}s", "|/-\\"[frame % 4], label, frame / 4);
      fmt::print(stderr, "\r{}", cut_to_width(line, screen.columns - 1));
      ++frame;
    }
    if (frame > 0) fmt::print(stderr, "\r\x1b[K");
  });
}

}  // namespace weir::cli
