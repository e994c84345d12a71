#include <fmt/core.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>

#include "conformance/harness/runner.hpp"
#include "conformance/harness/tamper.hpp"

namespace conform {
namespace {

Strings last(const Strings& all, std::size_t count) {
  return {all.end() - static_cast<std::ptrdiff_t>(std::min(count, all.size())), all.end()};
}

// Gathers the failures, and the exchange as it stood at the first of them.
class Witness : public testing::EmptyTestEventListener {
 public:
  Witness(const Stage& stage, Result& result) : stage_(stage), result_(result) {}

  void OnTestPartResult(const testing::TestPartResult& part) override {
    if (!part.failed()) return;
    const std::lock_guard lock(mutex_);
    if (failures_++ == 0) result_.exchange = stage_.transcript.entries();
    constexpr int most_shown = 8;
    if (failures_ > most_shown) return;
    std::string text = mocks::trim(part.message());
    if (text.starts_with("Failed\n")) text.erase(0, 7);
    const std::string file = part.file_name() == nullptr ? "" : part.file_name();
    if (const auto cases = file.rfind("conformance/cases/"); cases != std::string::npos) {
      text = fmt::format("{}:{}: {}", file.substr(cases), part.line_number(), text);
    }
    result_.message += (failures_ > 1 ? "\n" : "") + text;
  }

 private:
  const Stage& stage_;
  Result& result_;
  std::mutex mutex_;
  int failures_ = 0;
};

class CaseTest : public testing::Test {
 public:
  CaseTest(const Job& job, Stage& stage, Result& result) : job_(job), stage_(stage), result_(result) {}

  void TestBody() override {
    Case c(stage_);
    attempt([&] { job_.info.body(c); });
    if (result_.exchange.empty()) result_.exchange = stage_.transcript.entries();
    attempt([&] { c.finish(); });
    if (c.answered()) result_.answer = *c.answered() ? "yes" : "no";
    if (result_.verdict == Verdict::pass && HasFailure()) result_.verdict = Verdict::fail;
    if (result_.verdict == Verdict::pass && c.answered().has_value() != (job_.level == Level::check)) {
      result_.verdict = Verdict::setup_error;
      result_.message = "a check must give an answer, and no other case may";
    }
  }

 private:
  void attempt(const std::function<void()>& step) {
    const auto end_as = [&](Verdict verdict, const char* why) {
      // What went wrong first decides: a later step is likely to suffer from it.
      if (HasFailure() || result_.verdict != Verdict::pass) return;
      result_.verdict = verdict;
      result_.message = why;
    };
    try {
      step();
    } catch (const Unsupported& missing) {
      end_as(Verdict::unsupported, missing.what());
    } catch (const SetupError& error) {
      end_as(Verdict::setup_error, error.what());
    } catch (const std::exception& error) {
      if (result_.verdict == Verdict::pass) ADD_FAILURE() << error.what();
    }
  }

  const Job& job_;
  Stage& stage_;
  Result& result_;
};

void run_as_test(const Job& job, Stage& stage, Result& result) {
  // The suite decides what runs, how often and where it reports, whatever the environment tells GoogleTest.
  for (const char* name : {"GTEST_TOTAL_SHARDS", "GTEST_SHARD_INDEX"}) unsetenv(name);
  GTEST_FLAG_SET(filter, "*");
  GTEST_FLAG_SET(repeat, 1);
  GTEST_FLAG_SET(output, "");
  testing::InitGoogleTest();
  testing::RegisterTest(job.info.profile().c_str(), job.info.id.c_str(), nullptr, nullptr, job.info.file, job.info.line,
                        [&]() -> testing::Test* { return new CaseTest(job, stage, result); });
  testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
  delete listeners.Release(listeners.default_result_printer());
  listeners.Append(new Witness(stage, result));
  result.verdict = Verdict::pass;
  if (RUN_ALL_TESTS() != 0 && result.verdict == Verdict::pass) result.verdict = Verdict::fail;
}

void keep_evidence(const Stage& stage, Result& result) {
  const bool verbose = stage.options.verbose;
  const bool went_well = result.verdict == Verdict::pass || result.verdict == Verdict::unsupported;
  const auto clean = [&](const std::string& text) { return printable(stage.transcript.mask(text)); };
  if (!verbose) result.exchange = last(result.exchange, went_well ? 0 : 12);
  const std::string log_file = stage.folder + "/server1.log";
  if ((verbose || !went_well) && access(log_file.c_str(), R_OK) == 0) {
    result.log = last(mocks::split(mocks::read_file(log_file), '\n'), verbose ? 500 : 10);
  }
  for (std::string& entry : result.exchange) entry = clean(entry);
  for (std::string& line : result.log) line = clean(line.substr(0, 1000));
  result.message = clean(result.message);
}

}  // namespace

Result run_here(const Job& job, const RunOptions& options, const std::string& folder) {
  const int pid = getpid();
  Stage stage{options, job.fault, folder,
              fmt::format("127.{}.{}.{}", 64 + pid / 62500, pid / 250 % 250, 1 + pid % 250)};
  Result result;
  const bool case_wants_isolation = std::ranges::count(job.info.needs, "private-network") > 0;
  const bool target_wants_isolation = options.target.file["server"]["private_network"] == true;
  try {
    for (const std::string& need : job.info.needs) stage.need(need == "private-network" ? "own-server" : need);
    if (case_wants_isolation || target_wants_isolation) enter_private_network();
    run_as_test(job, stage, result);
  } catch (const Unsupported& missing) {
    result = {.verdict = Verdict::unsupported, .message = missing.what()};
  } catch (const std::runtime_error& error) {
    result = {.verdict = target_wants_isolation ? Verdict::setup_error : Verdict::unsupported, .message = error.what()};
  }
  if (job.fault["dies_on"] == "" && std::ranges::count(stage.transcript.entries(), TamperingProxy::death_note) == 0) {
    result = {.verdict = Verdict::unsupported, .message = "the case makes no request for the server to die after"};
  }
  keep_evidence(stage, result);
  return result;
}

}  // namespace conform
