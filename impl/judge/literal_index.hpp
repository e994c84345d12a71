#pragma once

#include <bitset>
#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "judge/pattern.hpp"

namespace weir::judge {

// Finds, in one pass over a title, the few patterns out of many that could match it. Each pattern is filed under
// grams: runs of up to six bytes from its literals, chosen to be rare among all the patterns.
class LiteralIndex {
 public:
  explicit LiteralIndex(const std::vector<const Pattern*>& patterns);

  // Positions in `patterns`, ascending. Every pattern that matches is among them.
  std::vector<std::uint32_t> find(std::string_view folded) const;

 private:
  using Gram = std::uint64_t;  // the length, then the bytes
  static constexpr int filter_bits = 18;
  static std::size_t slot(Gram gram) { return gram * 0x9E3779B97F4A7C15 >> (64 - filter_bits); }

  std::unordered_map<Gram, std::vector<std::uint32_t>> filed_;
  std::bitset<1 << filter_bits> filter_;  // spares nearly every look-up in filed_
  std::vector<std::size_t> lengths_;      // of the grams in use
  std::vector<std::uint32_t> unfiled_;    // these promise no literal, so every title finds them
};

}  // namespace weir::judge
