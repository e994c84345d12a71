#pragma once

#include <map>

#include "conformance/bench/workloads.hpp"

namespace conform {

// The figures of several runs side by side: a row for each name, and a column for each target or size.
class FigureTable {
 public:
  explicit FigureTable(Strings columns) : columns_(std::move(columns)) {}

  void add(std::size_t column, const Figures& run);
  // Puts the row whose second column is the largest multiple of its first at the top.
  void sort_by_ratio();
  // As Markdown. Two columns are followed by their ratio, and by the size of the second's answer where there was one.
  void print() const;
  // An object for each cell.
  std::vector<Json> cells(const std::string& workload) const;

 private:
  struct Row {
    std::string name;
    std::map<std::size_t, std::vector<double>> values;  // by column
    std::int64_t bytes = 0;

    double ratio() const;  // 0 when there is none
  };

  Strings columns_;
  std::vector<Row> rows_;
};

}  // namespace conform
