#pragma once

// The one header that a file of cases needs. docs/writing-cases.md is the guide.

#include <gtest/gtest.h>

#include "conformance/harness/case.hpp"

// CASE("profile/topic/slug", "IDS OF REQUIREMENTS"[, "capabilities it needs"]) { ... } with `c` as its Case.
#define CASE(...) CONFORM_CASE(CONFORM_JOIN(case_, __COUNTER__), __VA_ARGS__)
#define CONFORM_JOIN(left, right) GTEST_CONCAT_TOKEN_(left, right)
#define CONFORM_CASE(body, ...)                                                                                    \
  static void body(::conform::Case& c);                                                                            \
  static const bool CONFORM_JOIN(body, _listed) = ::conform::register_case(__FILE__, __LINE__, body, __VA_ARGS__); \
  static void body(::conform::Case& c)

// GoogleTest's own assertions all work. These say which side is which, take anything that converts to Json, and
// compile faster. Like the others, they accept `<< "more words"`.
#define EXPECT_IS(actual, ...) CONFORM_EXPECT(::conform::compare_equal(#actual, actual, __VA_ARGS__))
// See Json::includes: members of an object, part of a string, an entry of a list.
#define EXPECT_HAS(actual, ...) CONFORM_EXPECT(::conform::compare_part(true, #actual, actual, __VA_ARGS__))
#define EXPECT_LACKS(actual, ...) CONFORM_EXPECT(::conform::compare_part(false, #actual, actual, __VA_ARGS__))
// EXPECT_STATUS(response, 404), or EXPECT_STATUS(response, 200, 204) when either will do.
#define EXPECT_STATUS(response, ...) CONFORM_EXPECT(::conform::compare_status(response, {__VA_ARGS__}))
// The members of an object by type: EXPECT_SHAPE(feed, {{"id", "number"}, {"blocked", "null string"}}).
#define EXPECT_SHAPE(actual, ...) CONFORM_EXPECT(::conform::compare_shape(#actual, actual, __VA_ARGS__))
#define CONFORM_EXPECT(comparison) GTEST_ASSERT_(comparison, GTEST_NONFATAL_FAILURE_)

namespace conform {

using namespace std::chrono_literals;

testing::AssertionResult compare_equal(const char* what, const Json& actual, const Json& expected);
testing::AssertionResult compare_part(bool wanted, const char* what, const Json& actual, const Json& part);
testing::AssertionResult compare_status(const Response& response, std::initializer_list<int> allowed);
testing::AssertionResult compare_shape(const char* what, const Json& actual, const Json& types);

}  // namespace conform
