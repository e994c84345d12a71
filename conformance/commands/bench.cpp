#include <fmt/core.h>

#include <algorithm>

#include "conformance/bench/workloads.hpp"
#include "conformance/commands/selection.hpp"
#include "conformance/harness/reports.hpp"

namespace conform {
namespace {

struct Benchmark {
  std::string name;
  std::string profile;  // which a target must claim
  std::string about;
  std::function<void(Case&, const Measure&)> run;
};

struct Row {
  std::string name;
  std::map<std::size_t, std::vector<double>> values;  // by target
};

std::vector<Benchmark> benchmarks_of(const mocks::Arguments& arguments, unsigned seed) {
  const mocks::Workload load{arguments.number("--feeds", 1), arguments.number("--articles", 1),
                             arguments.number("--rules", 1), seed};
  const int seconds = arguments.number("--seconds", 1);
  const int connections = arguments.number("--connections", 1);
  const std::string size = fmt::format("{} feeds x {} articles, {} rules", load.feeds, load.articles, load.rules);
  std::vector<Benchmark> all{
      {"narrow", "qbittorrent", size + " of 5 feeds each",
       [=](Case& c, const Measure& m) { bench_feeds(c, load, 5, m); }},
      {"wide", "qbittorrent", size + ", each on every feed",
       [=](Case& c, const Measure& m) { bench_feeds(c, load, load.feeds, m); }},
      {"search", "newznab", fmt::format("5 indexers x 100 items, {} connections for {} s", connections, seconds),
       [=](Case& c, const Measure& m) { bench_searches(c, seconds, connections, m); }}};
  const Strings& chosen = arguments.all("--workload");
  for (const std::string& name : chosen) {
    if (std::ranges::count(all, name, &Benchmark::name) == 0) {
      throw std::runtime_error("the workloads are narrow, wide and search");
    }
  }
  std::erase_if(all, [&](const Benchmark& one) { return !chosen.empty() && !Json(chosen).includes(one.name); });
  return all;
}

// The run happens in a child process, which hands its figures over in a file.
void run_once(const Benchmark& benchmark, const RunOptions& options, std::size_t column, std::vector<Row>& rows) {
  const std::string folder = make_temp_folder();
  const std::shared_ptr<void> remover(nullptr, [&](void*) { remove_folder(folder); });
  const auto body = [&](Case& c) {
    std::vector<Json> figures;
    benchmark.run(
        c, [&](const std::string& name, double value) { figures.push_back({{"name", name}, {"value", value}}); });
    mocks::write_file(folder + "/figures", Json(figures).dump());
  };
  const Job job{{.id = benchmark.name + " on " + options.target.name, .body = body}};
  const Result result = run_jobs({job}, options, [](const Job&, Result&) {}).front();
  if (result.verdict != Verdict::pass) throw std::runtime_error(details(result, {}));
  for (const Json& figure : Json::parse(mocks::read_file(folder + "/figures")).items()) {
    auto row = std::ranges::find(rows, figure["name"].str(), &Row::name);
    if (row == rows.end()) row = rows.insert(row, Row{figure["name"].str()});
    std::vector<double>& values = row->values[column];
    values.push_back(std::stod(figure["value"].dump()));
    std::sort(values.begin(), values.end());
  }
}

double median_of(const std::vector<double>& sorted) {
  return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
}
std::string rounded(double value) { return fmt::format("{:.{}f}", value, value >= 100 ? 0 : value >= 10 ? 1 : 2); }

// A Markdown table. With two targets, its last column is the second's median over the first's.
void print_table(const std::vector<Row>& rows, const Strings& names, const std::vector<std::size_t>& columns) {
  const auto print_line = [&](const std::string& first, const Strings& cells) {
    fmt::print("| {:<38} |", first);
    for (const std::string& cell : cells) fmt::print(" {:>24} |", cell);
    fmt::print("\n");
  };
  Strings heads;
  for (const std::size_t column : columns) heads.push_back(names[column]);
  if (columns.size() == 2) heads.emplace_back("second / first");
  print_line("median (range)", heads);
  print_line(std::string(38, '-'), Strings(heads.size(), std::string(23, '-') + ":"));
  for (const Row& row : rows) {
    Strings cells;
    std::vector<double> medians;
    for (const auto& [column, values] : row.values) {
      const std::string range = " (" + rounded(values.front()) + "-" + rounded(values.back()) + ")";
      cells.push_back(rounded(medians.emplace_back(median_of(values))) + (values.size() > 1 ? range : ""));
    }
    if (medians.size() == 2) cells.push_back(medians[0] > 0 ? rounded(medians[1] / medians[0]) : "-");
    print_line(row.name, cells);
  }
}

int run_benchmarks(const mocks::Arguments& arguments) {
  std::vector<RunOptions> targets;
  Strings names;
  for (const std::string& name : arguments.all("--target")) {
    RunOptions& options = targets.emplace_back(started_target_options(name, arguments));
    options.seed = targets.front().seed;
    names.push_back(options.target.name + " " + probe_version(options));
  }
  if (targets.empty()) throw std::runtime_error("give --target, once for each server");
  const int runs = arguments.number("--runs", 1);
  std::vector<Json> figures;
  for (const Benchmark& benchmark : benchmarks_of(arguments, targets.front().seed)) {
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < targets.size(); ++column) {
      if (targets[column].target.profiles.contains(benchmark.profile)) columns.push_back(column);
    }
    if (columns.empty()) continue;
    fmt::print("\n{}: {}; seed {}, {} runs\n\n", benchmark.name, benchmark.about, targets.front().seed, runs);
    std::vector<Row> rows;
    // The targets take turns, so that a change in the machine's load falls on all of them.
    for (int run = 0; run < runs; ++run) {
      for (const std::size_t column : columns) run_once(benchmark, targets[column], column, rows);
    }
    print_table(rows, names, columns);
    for (const Row& row : rows) {
      for (const auto& [column, values] : row.values) {
        figures.push_back({{"workload", benchmark.name},
                           {"target", names[column]},
                           {"measure", mocks::trim(row.name)},
                           {"median", median_of(values)},
                           {"values", std::vector<Json>(values.begin(), values.end())}});
      }
    }
  }
  if (figures.empty()) throw std::runtime_error("no target claims the profile that the workload needs");
  if (arguments.has("--json")) mocks::write_file(arguments.text("--json"), Json(figures).dump(1) + "\n");
  return 0;
}

const mocks::Subcommand bench_command({
    .name = "bench",
    .help = "Put the same load on each server, and print the figures side by side",
    .options = {{"--target", "NAME|FILE...", "A server to start; give it once for each"},
                {"--workload", "NAME...", "narrow, wide or search (default: all that a target's profiles allow)"},
                {"--runs", "N", "Runs of each workload, each on a fresh server", "3"},
                {"--feeds", "N", "narrow, wide: feeds", "200"},
                {"--articles", "N", "narrow, wide: articles in each feed", "200"},
                {"--rules", "N", "narrow, wide: rules", "500"},
                {"--seconds", "N", "search: the length of each load", "3"},
                {"--connections", "N", "search: connections", "16"},
                {"--seed", "N|random", "The seed of the inputs", "random"},
                {"--patience", "SECONDS", "How long one step may take", "600"},
                {"--json", "FILE", "Also write every figure as JSON"}},
    .examples = "  weir-conform bench --target weir --target qbittorrent --workload narrow\n"
                "  weir-conform bench --target weir --target weir-redis --workload search",
    .run = run_benchmarks,
});

}  // namespace
}  // namespace conform
