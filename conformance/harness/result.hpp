#pragma once

#include "conformance/harness/spec.hpp"

namespace conform {

enum class Verdict { pass, fail, advisory, unsupported, known_failure, unexpected_pass, setup_error };
constexpr std::initializer_list<Verdict> all_verdicts{Verdict::pass,          Verdict::fail,
                                                      Verdict::advisory,      Verdict::unsupported,
                                                      Verdict::known_failure, Verdict::unexpected_pass,
                                                      Verdict::setup_error};
std::string verdict_name(Verdict verdict);
// Whether it makes the run fail.
bool is_unexpected(Verdict verdict);

struct Result {
  std::string id;
  Strings requirements;
  Level level = Level::must;
  Verdict verdict = Verdict::setup_error;
  std::string answer;  // "yes" or "no", for a check
  std::string message;
  std::string known;  // the reason in the known-failures file
  Strings exchange;
  Strings log;
  std::string rerun;
  std::int64_t milliseconds = 0;

  Json to_json() const;
  static Result from_json(const Json& json);
};

struct Report {
  std::string target;
  std::string version;
  unsigned seed = 0;
  std::vector<Result> results;

  int count(Verdict verdict) const;
  bool has_unexpected() const;
  Json to_json() const;
  static Report from_json(const Json& json);
};

// The entries of a known-failures file, by case. Throws std::runtime_error when one lacks its version or reason.
std::map<std::string, Json> read_known_failures(const std::string& file);
// Such a file, for all that went wrong in a run.
std::string known_failures_for(const Report& report);

// Turns a case's bare pass or fail into its verdict, given its level and its entry among the known failures.
void judge(Result& result, const Json& known, bool strict);

}  // namespace conform
