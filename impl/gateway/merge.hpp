#pragma once

#include <deque>
#include <memory>
#include <unordered_set>

#include "gateway/page.hpp"

namespace weir::gateway {

// Merges the indexers' pages newest first, ties in the order of the indexers, and asks only for the pages that the
// selection needs. The order does not depend on how deep it has read, so consecutive slices fit together even when
// an indexer does not sort by date.
class Merge {
 public:
  struct Pick {
    std::size_t stream;
    const Stub* hit;  // valid for as long as the Merge
  };

  Merge(std::size_t streams, Protocol protocol, const Selection& selection, bool dedupe_by_title);

  // Merges as far as it can. Each stream that it returns must get add() or close(); none means that it is done.
  std::vector<std::size_t> advance();
  // A stream that `yields` cannot be downloaded from at present, so its copy of a title gives way to another's.
  void add(std::size_t stream, const std::shared_ptr<const Page>& page, bool yields = false);
  void close(std::size_t stream) { streams_[stream].is_open = false; }

  // These two end the merge. The total is exact once every stream has ended, else it trusts the indexers' claims.
  std::int64_t count_total();
  std::vector<Pick> take_picks() { return std::move(picks_); }

 private:
  struct Stream {
    std::deque<const Stub*> waiting;
    std::vector<std::shared_ptr<const Page>> pages;  // they own what the views point to
    std::unordered_set<std::string_view> seen;
    bool is_open = true;
    bool yields = false;
  };

  bool admits(const Stub& hit) const;
  bool is_copy(const Stub& hit, const Stream& stream);

  Protocol protocol_;
  Selection selection_;
  bool dedupe_;
  std::vector<Stream> streams_;
  std::unordered_set<std::string> merged_titles_;
  std::optional<std::unordered_set<std::string>> downloadable_titles_;  // made when a stream yields
  std::size_t merged_ = 0;
  std::vector<Pick> picks_;
};

}  // namespace weir::gateway
