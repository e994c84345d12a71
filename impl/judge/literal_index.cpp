#include "judge/literal_index.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace weir::judge {
namespace {

constexpr std::size_t max_gram_bytes = 6;

template <class Visit>
void for_grams(std::string_view text, std::size_t length, Visit visit) {
  const std::uint64_t mask = (std::uint64_t{1} << (8 * length)) - 1;
  std::uint64_t window = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    window = window << 8 | static_cast<unsigned char>(text[at]);
    if (at + 1 >= length) visit(length << 56 | (window & mask));
  }
}

// The grams to file one alternative under, and roughly how often they would be found in vain.
struct Filing {
  std::vector<std::uint64_t> grams;
  std::uint64_t cost = 0;
};

class GramCosts {
 public:
  // Words that most titles have, however few of the patterns do.
  GramCosts() {
    constexpr std::string_view common = "1080p.720p.2160p.web-dl.webrip.bluray.hdtv.x264.x265.h.264.hevc.s01e01.the ";
    for (std::size_t length = 1; length <= max_gram_bytes; ++length) {
      for_grams(common, length, [&](std::uint64_t gram) { counts_[gram] = 50; });
    }
  }

  void count(const AllOf& all) {
    for (const AnyOf& any : all) {
      for (const std::string& literal : any) {
        for_grams(literal, gram_length(literal), [&](std::uint64_t gram) { ++counts_[gram]; });
      }
    }
  }

  // Every literal must have been counted.
  Filing filing(const AnyOf& any) const {
    constexpr std::array<std::uint64_t, max_gram_bytes + 1> weight{0, 1024, 64, 8, 4, 2, 1};
    Filing result;
    for (const std::string& literal : any) {
      std::pair<std::uint64_t, std::uint64_t> rarest{std::numeric_limits<std::uint64_t>::max(), 0};
      const std::size_t length = gram_length(literal);
      for_grams(literal, length, [&](std::uint64_t gram) { rarest = std::min(rarest, {counts_.at(gram), gram}); });
      result.grams.push_back(rarest.second);
      result.cost += rarest.first * weight[length];
    }
    return result;
  }

 private:
  static std::size_t gram_length(std::string_view literal) { return std::min(literal.size(), max_gram_bytes); }

  std::unordered_map<std::uint64_t, std::uint64_t> counts_;
};

template <class T>
void sort_unique(std::vector<T>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

}  // namespace

LiteralIndex::LiteralIndex(const std::vector<const Pattern*>& patterns) {
  GramCosts costs;
  for (const Pattern* pattern : patterns) {
    for (const AllOf& all : pattern->literals()) costs.count(all);
  }
  for (std::uint32_t position = 0; position < patterns.size(); ++position) {
    for (const AllOf& all : patterns[position]->literals()) {
      std::vector<Filing> choices;
      choices.reserve(all.size());
      for (const AnyOf& any : all) choices.push_back(costs.filing(any));
      if (choices.empty()) {
        unfiled_.push_back(position);
        continue;
      }
      for (const Gram gram : std::ranges::min_element(choices, {}, &Filing::cost)->grams) {
        filed_[gram].push_back(position);
        filter_.set(slot(gram));
        if (std::ranges::count(lengths_, gram >> 56) == 0) lengths_.push_back(gram >> 56);
      }
    }
  }
}

std::vector<std::uint32_t> LiteralIndex::find(std::string_view folded) const {
  std::vector<const std::vector<std::uint32_t>*> lists;
  for (const std::size_t length : lengths_) {
    for_grams(folded, length, [&](Gram gram) {
      if (!filter_[slot(gram)]) return;
      if (const auto entry = filed_.find(gram); entry != filed_.end()) lists.push_back(&entry->second);
    });
  }
  sort_unique(lists);
  std::vector<std::uint32_t> found = unfiled_;
  for (const auto* list : lists) found.insert(found.end(), list->begin(), list->end());
  sort_unique(found);
  return found;
}

}  // namespace weir::judge
