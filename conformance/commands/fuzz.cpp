#include "conformance/commands/fuzz.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "conformance/cases/support/downloader.hpp"
#include "conformance/commands/selection.hpp"
#include "conformance/harness/data.hpp"
#include "conformance/harness/reports.hpp"
#include "mocks/feed_mutator.hpp"

namespace conform {
namespace {

using FuzzClock = std::chrono::steady_clock;

// Gives each input as the next fetch of a feed. `current` names a file that always holds the one in hand. The rule is
// disabled, so titles are judged and no link is followed.
void offer_inputs(Case& c, const Strings& inputs, const std::string& current) {
  Qbit qb(c);
  const Feed feed = qb.add_feed();
  const Json rule{{"enabled", false},
                  {"mustContain", "v*r|e"},
                  {"episodeFilter", "1x1-;"},
                  {"smartFilter", true},
                  {"affectedFeeds", Strings{feed.url}}};
  qb.save_rule(c.name("rule"), rule).required();
  for (const std::string& input : inputs) {
    mocks::write_file(current, input);
    qb.serve(feed, input);
    qb.refresh(feed);
    qb.get("rss/matchingArticles", {{"ruleName", c.name("rule")}}).json();
    // Only a new guid is stored, so the feed starts empty each time.
    qb.post("rss/removeItem", {{"path", feed.path}}).required();
    qb.tracker.list(feed.route, {});
    qb.add(feed);
  }
}

// On one fresh server, in a network that holds only loopback.
Result serve_inputs(const Strings& inputs, const std::string& current, const Json& fault, const RunOptions& options) {
  const auto body = [&](Case& c) {
    c.server().start();
    try {
      offer_inputs(c, inputs, current);
    } catch (const std::runtime_error& error) {
      // Whichever step was refused, an input caused it. A server that hangs is not waited for a second time.
      ADD_FAILURE() << error.what();
      c.server().kill();
    }
  };
  const Job job{{.id = "fuzz", .needs = {"private-network"}, .body = body}, Level::must, fault};
  const Result result = run_jobs({job}, options, [](const Job&, Result&) {}).front();
  if (result.verdict != Verdict::pass && result.verdict != Verdict::fail) throw SetupError(result.message);
  return result;
}

// Removes elements, and then ever smaller runs of bytes, for as long as the rest still fails.
void shrink(Finding& finding, const FuzzPlan& plan, const std::function<Result(const std::string&)>& attempt) {
  auto deadline = FuzzClock::now() + plan.shrinking;
  int cuts = 0;
  const auto still_fails = [&](const std::string& smaller) {
    if (FuzzClock::now() > deadline) return false;
    const Result result = attempt(smaller);
    if (result.verdict != Verdict::fail) return false;
    finding = {smaller, result, true};
    if (++cuts == plan.cuts) deadline = {};
    return true;
  };
  const auto cut_runs_down_to = [&](std::size_t shortest) {
    for (std::size_t run = finding.input.size() / 2; run >= shortest; run /= 2) {
      for (std::size_t at = 0; at < finding.input.size() && FuzzClock::now() < deadline;) {
        if (!still_fails(std::string(finding.input).erase(at, run))) at += run;
      }
    }
  };
  // Thousands of repeats go quickest in long runs.
  cut_runs_down_to(std::max<std::size_t>(finding.input.size() / 16, 1024));
  while (std::ranges::any_of(mocks::reductions_of(finding.input, 200), still_fails)) {
  }
  cut_runs_down_to(1);
}

int run_fuzzer(const mocks::Arguments& arguments) {
  const RunOptions options = started_target_options(arguments.text("--target"), arguments);
  const FuzzPlan plan{fuzz_seeds(arguments.text("--seeds")), std::chrono::seconds(arguments.number("--seconds", 1)),
                      arguments.number("--inputs"), arguments.text("--out"),
                      std::chrono::seconds(arguments.number("--shrink-seconds"))};
  fmt::print("Fuzzing {} {} with --seed {}\n", options.target.name, probe_version(options), options.seed);
  const auto finding = fuzz_feeds(plan, options);
  if (!finding) return 0;
  fmt::print("\n{}\nSaved {} ({} bytes).\n", details(finding->result, {}), finding->file, finding->input.size());
  if (!finding->stands_alone) {
    fmt::print("A fresh server survives it: repeat this run, with its seed, to see it again.\n");
  }
  return 1;
}

const mocks::Subcommand fuzz_command({
    .name = "fuzz",
    .help = "Serve mutated feeds to a server, and save the smallest that crashes or hangs it. Exits with 1 on a find",
    .options = {{"--target", "NAME|FILE", "The server to start; it needs the qbittorrent profile's routes"},
                {"--seconds", "N", "How long to go on", "60"},
                {"--inputs", "N", "Stop sooner, after this many inputs", "0"},
                {"--shrink-seconds", "N", "How long to go on shrinking a finding", "600"},
                {"--seeds", "DIR", "Feeds to start from, in place of the built-in ones"},
                {"--out", "DIR", "Where to save a finding", "findings"},
                {"--seed", "N|random", "The seed of the mutations", "random"},
                {"--patience", "SECONDS", "What counts as a hang", "10"}},
    .examples = "  weir-conform fuzz --target qbittorrent --seconds 300\n"
                "  weir-conform run --target qbittorrent --feeds findings",
    .run = run_fuzzer,
});

}  // namespace

Strings fuzz_seeds(const std::string& folder) {
  Strings seeds;
  for (const std::string& file : mocks::files_below(folder.empty() ? data_path("fixtures/feeds") : folder)) {
    if (!file.ends_with(".jsonl")) seeds.push_back(mocks::read_file(file));
  }
  if (seeds.empty()) throw std::runtime_error("no feeds to start from in " + folder);
  return seeds;
}

std::optional<Finding> fuzz_feeds(const FuzzPlan& plan, const RunOptions& options) {
  constexpr int batch_size = 100;
  constexpr std::size_t largest_input = 256 << 10;
  const TempFolder folder;
  const std::string current = folder.path + "/input";
  const auto attempt = [&](const std::string& input) { return serve_inputs({input}, current, plan.fault, options); };
  if (const Result sound = attempt(mocks::rss_document("")); sound.verdict != Verdict::pass) {
    throw SetupError("the server fails on a sound feed\n" + details(sound, {}));
  }
  std::mt19937 random(options.seed);
  const auto deadline = FuzzClock::now() + plan.time;
  int done = 0;
  while (FuzzClock::now() < deadline && (plan.inputs == 0 || done < plan.inputs)) {
    Strings batch;
    for (; batch.size() < batch_size && (plan.inputs == 0 || done < plan.inputs); ++done) {
      const Strings& parents = batch.empty() || random() % 2 == 0 ? plan.seeds : batch;
      const std::string& parent = parents[random() % parents.size()];
      batch.push_back(mocks::mutate_feed(parent, random(), largest_input));
    }
    const Result result = serve_inputs(batch, current, plan.fault, options);
    if (result.verdict == Verdict::pass) continue;
    Finding finding{mocks::read_file(current), result};
    fmt::print("One of inputs {} to {} fails. Shrinking it.\n", done - std::ssize(batch) + 1, done);
    finding.stands_alone = attempt(finding.input).verdict == Verdict::fail;
    if (finding.stands_alone) shrink(finding, plan, attempt);
    finding.file = plan.folder + "/" + mocks::hex(mocks::sha1(finding.input)).substr(0, 12) + ".xml";
    mocks::write_file(finding.file, finding.input);
    return finding;
  }
  fmt::print("{} inputs, with no crash and no hang\n", done);
  return std::nullopt;
}

}  // namespace conform
