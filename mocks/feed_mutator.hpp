#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mocks {

// A few seeded changes to a feed, most of which keep its tags balanced, so that they reach what lies behind the XML
// parser. The result has at most `largest` bytes. Any address that it adds is under the reserved domain .invalid.
// This file stands alone, so that a libFuzzer target can be built with it.
std::string mutate_feed(std::string_view feed, unsigned seed, std::size_t largest);

// The feed less one element, one pair of tags or one element's attributes: the first `most` of these, large cuts first.
std::vector<std::string> reductions_of(std::string_view feed, std::size_t most);

}  // namespace mocks
