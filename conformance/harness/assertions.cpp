#include <algorithm>

#include "conformance/conform.hpp"
#include "conformance/harness/transcript.hpp"

namespace conform {
namespace {

testing::AssertionResult outcome(bool holds, const std::string& what, const std::string& expected,
                                 const std::string& actual) {
  if (holds) return testing::AssertionSuccess();
  return testing::AssertionFailure() << what << "\nexpected: " << excerpt(expected, 1500)
                                     << "\nactual:   " << excerpt(actual, 1500);
}

}  // namespace

testing::AssertionResult compare_equal(const char* what, const Json& actual, const Json& expected) {
  return outcome(actual == expected, what, expected.dump(), actual.dump());
}

testing::AssertionResult compare_part(bool wanted, const char* what, const Json& actual, const Json& part) {
  // What is absent, or of another type, does not count as lacking something.
  const bool comparable = actual.type() == "array" || actual.type() == part.type();
  return outcome(comparable && actual.includes(part) == wanted, what,
                 (wanted ? "to include " : "not to include ") + part.dump(), actual.dump());
}

testing::AssertionResult compare_status(const Response& response, std::initializer_list<int> allowed) {
  Strings codes;
  for (const int code : allowed) codes.push_back(std::to_string(code));
  return outcome(std::count(allowed.begin(), allowed.end(), response.status) > 0, response.request,
                 "status " + mocks::join(codes, " or "), std::to_string(response.status) + " " + response.body);
}

testing::AssertionResult compare_shape(const char* what, const Json& actual, const Json& types) {
  Strings expected;
  Strings found;
  for (const std::string& key : types.keys()) {
    if (types[key].includes(actual[key].type())) continue;
    expected.push_back(key + " is " + mocks::replace_all(types[key].str(), " ", " or "));
    found.push_back(key + " is " + actual[key].dump());
  }
  return outcome(expected.empty(), what, mocks::join(expected, ", "), mocks::join(found, ", "));
}

}  // namespace conform
