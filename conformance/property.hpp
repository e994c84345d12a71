#pragma once

// For property-based cases only: rapidcheck is slow to compile.

#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include "conformance/conform.hpp"

namespace conform {

// Both ends included. It shrinks towards the first.
inline rc::Gen<int> from_to(int first, int last) { return rc::gen::resize(100, rc::gen::inRange(first, last + 1)); }

// A list of `least` to `most` values, which shrinks by dropping values as well as by shrinking them.
template <class Value>
rc::Gen<std::vector<Value>> some(std::size_t least, int most, const rc::Gen<Value>& values) {
  auto lists = rc::gen::resize(most, rc::gen::container<std::vector<Value>>(rc::gen::resize(100, values)));
  return rc::gen::suchThat(std::move(lists), [least](const std::vector<Value>& list) { return list.size() >= least; });
}

// Tries a property on `trials` generated inputs, from the run's seed. The property draws its input with
// `*rc::gen::...` and returns "" when it holds, or else says what the input was and what went wrong.
// A failure is shrunk to a minimal input, and reported with the seed.
inline void check_property(Case& c, int trials, const std::function<std::string()>& property) {
  using Clock = std::chrono::steady_clock;
  constexpr auto time_to_shrink = 60s;
  std::optional<Clock::time_point> first_failure;
  std::string smallest_problem;
  std::exception_ptr interruption;
  const auto trial = [&] {
    if (interruption || (first_failure && Clock::now() > *first_failure + time_to_shrink)) return;
    std::string problem;
    try {
      problem = property();
    } catch (const std::runtime_error&) {
      interruption = std::current_exception();
    }
    if (problem.empty()) return;
    smallest_problem = problem;
    first_failure = first_failure.value_or(Clock::now());
    throw rc::detail::CaseResult(rc::detail::CaseResult::Type::Failure, problem);
  };
  rc::detail::TestParams parameters;
  parameters.seed = c.seed();
  parameters.maxSuccess = trials;
  rc::detail::TestListenerAdapter silent;
  const std::unordered_map<std::string, rc::detail::Reproduce> no_reproductions;
  const auto result =
      rc::detail::checkTestable(trial, rc::detail::TestMetadata(), parameters, silent, no_reproductions);
  if (rc::detail::FailureResult failure; result.match(failure)) {
    FAIL() << "with --seed " << c.seed() << ", after " << failure.numSuccess << " good inputs and "
           << failure.reproduce.shrinkPath.size() << " shrinks:\n"
           << smallest_problem;
  }
  if (interruption) std::rethrow_exception(interruption);
  if (!result.is<rc::detail::SuccessResult>()) throw SetupError("the generators gave up");
}

}  // namespace conform
