#include "conformance/bench/table.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace conform {
namespace {

std::string rounded(double value) { return fmt::format("{:.{}f}", value, value >= 100 ? 0 : value >= 10 ? 1 : 2); }

std::string median_and_range(const std::vector<double>& values) {
  const auto [least, most] = std::ranges::minmax(values);
  return rounded(median_of(values)) + (values.size() > 1 ? " (" + rounded(least) + "-" + rounded(most) + ")" : "");
}

void print_markdown(std::vector<Strings> lines) {
  lines.insert(lines.begin() + 1, Strings(lines[0].size()));
  for (std::size_t column = 0; column < lines[0].size(); ++column) {
    std::size_t width = 0;
    for (const Strings& line : lines) width = std::max(width, line[column].size());
    lines[1][column] = std::string(width - 1, '-') + (column == 0 ? "-" : ":");
    for (Strings& line : lines) line[column].insert(column == 0 ? line[0].size() : 0, width - line[column].size(), ' ');
  }
  for (const Strings& line : lines) fmt::print("| {} |\n", mocks::join(line, " | "));
}

}  // namespace

double FigureTable::Row::ratio() const {
  return values.size() == 2 && median_of(values.at(0)) > 0 ? median_of(values.at(1)) / median_of(values.at(0)) : 0;
}

void FigureTable::add(std::size_t column, const Figures& run) {
  for (const Json& figure : run.all) {
    auto row = std::ranges::find(rows_, figure["name"].str(), &Row::name);
    if (row == rows_.end()) row = rows_.insert(row, Row{figure["name"].str()});
    row->values[column].push_back(std::stod(figure["value"].dump()));
    row->bytes = figure["bytes"].integer();
  }
}

void FigureTable::sort_by_ratio() { std::ranges::stable_sort(rows_, std::greater(), &Row::ratio); }

void FigureTable::print() const {
  const bool has_ratio = columns_.size() == 2;
  const bool has_bytes = std::ranges::any_of(rows_, [](const Row& row) { return row.bytes > 0; });
  std::vector<Strings> lines{{"median (range)"}};
  lines[0].insert(lines[0].end(), columns_.begin(), columns_.end());
  if (has_ratio) lines[0].emplace_back("second / first");
  if (has_bytes) lines[0].emplace_back("its answer (kB)");
  for (const Row& row : rows_) {
    Strings& line = lines.emplace_back(Strings{row.name});
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      line.push_back(row.values.contains(column) ? median_and_range(row.values.at(column)) : "-");
    }
    if (has_ratio) line.push_back(row.ratio() > 0 ? rounded(row.ratio()) : "-");
    if (has_bytes) line.push_back(rounded(static_cast<double>(row.bytes) / 1000));
  }
  print_markdown(lines);
}

std::vector<Json> FigureTable::cells(const std::string& workload) const {
  std::vector<Json> all;
  for (const Row& row : rows_) {
    for (const auto& [column, values] : row.values) {
      all.push_back({{"workload", workload},
                     {"target", columns_[column]},
                     {"measure", mocks::trim(row.name)},
                     {"median", median_of(values)},
                     {"values", std::vector<Json>(values.begin(), values.end())}});
    }
  }
  return all;
}

}  // namespace conform
