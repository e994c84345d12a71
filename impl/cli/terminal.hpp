#pragma once

#include <thread>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/time.hpp"

// How values look on a screen, and how they are typed.
namespace weir::cli {

// The numbers are SGR codes.
enum class Style { plain = 0, bold = 1, dim = 2, red = 31, green = 32, yellow = 33 };

struct Cell {
  std::string text;
  Style style = Style::plain;
};

struct Screen {
  std::size_t columns = 0;  // 0 is a pipe or a file, where nothing is cut
  bool colour = false;

  static Screen of(int fd);
  // With no control character but those of the style.
  std::string paint(const Cell& cell) const;
  // Aligned columns. The widest are cut until the rows fit.
  std::string table(std::vector<std::vector<Cell>> rows) const;
};

// In terminal cells.
std::size_t width_of(std::string_view text);
std::string cut_to_width(std::string_view text, std::size_t width);

std::string show_span(Seconds span);             // 90m, 2h
std::string show_relative(Time time, Time now);  // 5m ago, in 2h
std::string show_size(std::int64_t bytes);       // 1.4 GiB
std::string show_progress(std::int64_t done, std::int64_t total);
std::string counted(std::int64_t count, std::string_view thing);  // 1 feed, 2 feeds
// 90s, 15m, 1h30m, 2d or 1w.
std::optional<Seconds> parse_span(std::string_view text);

// Shows on a terminal's stderr that something slow is going on, for as long as it lives.
class Spinner {
 public:
  explicit Spinner(std::string_view label);

 private:
  std::jthread thread_;
};

}  // namespace weir::cli
