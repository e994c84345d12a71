#include <fmt/core.h>

#include <algorithm>

#include "conformance/bench/table.hpp"
#include "conformance/commands/selection.hpp"
#include "conformance/harness/reports.hpp"

namespace conform {
namespace {

struct Benchmark {
  std::string name;
  std::string needs;  // a capability
  std::string about;
  std::function<void(Case&, const std::string& size, Figures&)> run;
  Strings sizes;  // with these, each target has a table that compares them; without, one table compares the targets
  bool worst_first = false;
};

struct Column {
  RunOptions options;
  std::string title;
  std::string size;
};

std::vector<Benchmark> benchmarks_of(const mocks::Arguments& arguments, unsigned seed) {
  const mocks::Workload load{arguments.number("--feeds", 1), arguments.number("--articles", 1),
                             arguments.number("--rules", 1), seed};
  const int ledger = arguments.number("--ledger", 1);
  const int seconds = arguments.number("--seconds", 1);
  const int connections = arguments.number("--connections", 1);
  const std::string usual = fmt::format("{} feeds x {} articles, {} rules", load.feeds, load.articles, load.rules);
  const auto grow = [=](Case& c, const std::string& size, Figures& figures) {
    const int scale = std::stoi(size);
    bench_feeds(c, {load.feeds * scale, load.articles, load.rules * scale, seed}, 5, ledger * scale, figures);
  };
  std::vector<Benchmark> all{
      {"narrow", "profile:qbittorrent", usual + " of 5 feeds each",
       [=](Case& c, const std::string&, Figures& figures) { bench_feeds(c, load, 5, 0, figures); }},
      {"wide", "profile:qbittorrent", usual + ", each on every feed",
       [=](Case& c, const std::string&, Figures& figures) { bench_feeds(c, load, load.feeds, 0, figures); }},
      {"search", "profile:newznab", fmt::format("5 indexers x 100 items, {} connections, {} s", connections, seconds),
       [=](Case& c, const std::string&, Figures& figures) { bench_searches(c, seconds, connections, figures); }},
      {"growth", "import", fmt::format("{} of 5 feeds each, {} ledger entries", usual, ledger), grow, {"1x", "10x"}},
      {"interfaces", "own-server", "each call by itself", bench_interfaces, {"small", "large"}, true}};
  const Strings& chosen = arguments.all("--workload");
  for (const std::string& name : chosen) {
    if (std::ranges::count(all, name, &Benchmark::name) == 0) {
      throw std::runtime_error("the workloads are narrow, wide, search, growth and interfaces");
    }
  }
  std::erase_if(all, [&](const Benchmark& one) { return !chosen.empty() && !Json(chosen).includes(one.name); });
  const Strings& sizes = arguments.all("--size");
  for (Benchmark& one : all) {
    if (sizes.empty() || one.sizes.empty()) continue;
    std::erase_if(one.sizes, [&](const std::string& size) { return !Json(sizes).includes(size); });
    if (one.sizes.empty()) throw std::runtime_error("--size names no size of " + one.name);
  }
  return all;
}

// The run happens in a child process, which hands its figures over in a file.
Figures run_once(const Benchmark& benchmark, const Column& column) {
  const TempFolder folder;
  const auto body = [&](Case& c) {
    Figures figures;
    benchmark.run(c, column.size, figures);
    mocks::write_file(folder.path + "/figures", Json{{"all", figures.all}, {"problems", figures.problems}}.dump());
  };
  const Job job{{.id = benchmark.name + " on " + column.title, .body = body}};
  const Result result = run_jobs({job}, column.options, [](const Job&, Result&) {}).front();
  if (result.verdict != Verdict::pass) throw std::runtime_error(details(result, {}));
  const Json figures = Json::parse(mocks::read_file(folder.path + "/figures"));
  return {figures["all"].items(), figures["problems"].strings()};
}

// The columns take turns, so that a change in the machine's load falls on all of them.
std::vector<Json> compare_columns(const Benchmark& benchmark, const std::vector<Column>& columns, int runs) {
  fmt::print("\n{}: {}; seed {}, {} runs\n\n", benchmark.name, benchmark.about, columns.front().options.seed, runs);
  Strings titles;
  for (const Column& column : columns) titles.push_back(column.title);
  FigureTable table(titles);
  Strings problems;
  for (int run = 0; run < runs; ++run) {
    for (std::size_t at = 0; at < columns.size(); ++at) {
      const Figures figures = run_once(benchmark, columns[at]);
      table.add(at, figures);
      for (const std::string& problem : figures.problems) problems.push_back(titles[at] + ": " + printable(problem));
    }
  }
  if (benchmark.worst_first) table.sort_by_ratio();
  table.print();
  if (!problems.empty()) throw std::runtime_error("some answers were wrong\n" + mocks::join(problems, "\n"));
  return table.cells(benchmark.name);
}

std::vector<std::vector<Column>> tables_of(const Benchmark& benchmark, const std::vector<Column>& targets) {
  std::vector<std::vector<Column>> tables;
  for (const Column& target : targets) {
    if (!target.options.target.capabilities.contains(benchmark.needs)) continue;
    if (tables.empty() || !benchmark.sizes.empty()) tables.emplace_back();
    if (benchmark.sizes.empty()) tables.back().push_back(target);
    for (const std::string& size : benchmark.sizes) {
      tables.back().push_back({target.options, target.title + ", " + size, size});
    }
  }
  return tables;
}

int run_benchmarks(const mocks::Arguments& arguments) {
  std::vector<Column> targets;
  for (const std::string& name : arguments.all("--target")) {
    RunOptions options = started_target_options(name, arguments);
    if (!targets.empty()) options.seed = targets.front().options.seed;
    options.longest_pause = std::chrono::milliseconds(1);  // a wait is part of what is timed
    targets.push_back({options, options.target.name + " " + probe_version(options)});
  }
  if (targets.empty()) throw std::runtime_error("give --target, once for each server");
  std::vector<Json> figures;
  for (const Benchmark& benchmark : benchmarks_of(arguments, targets.front().options.seed)) {
    for (const std::vector<Column>& columns : tables_of(benchmark, targets)) {
      for (const Json& cell : compare_columns(benchmark, columns, arguments.number("--runs", 1)))
        figures.push_back(cell);
    }
  }
  if (figures.empty()) throw std::runtime_error("no target has the profile or capability that the workload needs");
  if (arguments.has("--json")) mocks::write_file(arguments.text("--json"), Json(figures).dump(1) + "\n");
  return 0;
}

const mocks::Subcommand bench_command({
    .name = "bench",
    .help = "Put the same load on each server, and print the figures side by side",
    .options = {{"--target", "NAME|FILE...", "A server to start; give it once for each"},
                {"--workload", "NAME...",
                 "narrow, wide, search, growth or interfaces (default: all that a target allows)"},
                {"--size", "NAME...", "growth: only 1x or 10x. interfaces: only small or large"},
                {"--runs", "N", "Runs of each workload, each on a fresh server", "3"},
                {"--feeds", "N", "narrow, wide, growth: feeds", "200"},
                {"--articles", "N", "narrow, wide, growth: articles in each feed", "200"},
                {"--rules", "N", "narrow, wide, growth: rules", "500"},
                {"--ledger", "N", "growth: ledger entries", "100000"},
                {"--seconds", "N", "search: the length of each load", "3"},
                {"--connections", "N", "search: connections", "16"},
                {"--seed", "N|random", "The seed of the inputs", "random"},
                {"--patience", "SECONDS", "How long one step may take", "600"},
                {"--json", "FILE", "Also write every figure as JSON"}},
    .examples = "  weir-conform bench --target weir --target qbittorrent --workload narrow\n"
                "  weir-conform bench --target weir --target weir-redis --workload search\n"
                "  weir-conform bench --target weir --workload interfaces --runs 1",
    .run = run_benchmarks,
});

}  // namespace
}  // namespace conform
