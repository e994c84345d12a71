#include "gateway/merge.hpp"

#include <algorithm>

namespace weir::gateway {

Merge::Merge(std::size_t streams, Protocol protocol, const Selection& selection, bool dedupe_by_title)
    : protocol_(protocol), selection_(selection), dedupe_(dedupe_by_title), streams_(streams) {}

bool Merge::admits(const Stub& hit) const {
  return hit.size >= selection_.min_size && hit.size <= selection_.max_size &&
         hit.published >= selection_.oldest.value_or(Time::min()) &&
         hit.published <= selection_.newest.value_or(Time::max());
}

void Merge::add(std::size_t stream, const std::shared_ptr<const Page>& page, bool yields) {
  Stream& own = streams_[stream];
  own.pages.push_back(page);
  own.yields = yields;
  bool can_lead_further = false;  // not so if the indexer repeats itself, or has passed the oldest date wanted
  for (const Stub& hit : page->hits) {
    if (hit.protocol != protocol_ || !own.seen.insert(hit.identity).second) continue;
    if (hit.published != Time() || !can_lead_further) {
      can_lead_further = hit.published >= selection_.oldest.value_or(Time::min());
    }
    if (admits(hit)) own.waiting.push_back(&hit);
  }
  own.is_open = page->has_more && can_lead_further;
  downloadable_titles_.reset();
}

bool Merge::is_copy(const Stub& hit, const Stream& stream) {
  if (hit.title.empty()) return false;
  if (stream.yields && !downloadable_titles_) {
    downloadable_titles_.emplace();
    for (const Stream& other : streams_) {
      for (const auto& page : other.yields ? decltype(other.pages)() : other.pages) {
        for (const Stub& copy : page->hits) {
          if (copy.protocol == protocol_ && admits(copy)) downloadable_titles_->insert(fold_case(copy.title));
        }
      }
    }
  }
  if (stream.yields && downloadable_titles_->contains(fold_case(hit.title))) return true;
  return dedupe_ && !merged_titles_.insert(fold_case(hit.title)).second;
}

std::vector<std::size_t> Merge::advance() {
  const auto is_dry = [](const Stream& stream) { return stream.is_open && stream.waiting.empty(); };
  const auto head = [](const Stream& stream) {
    return stream.waiting.empty() ? Time::min() : stream.waiting.front()->published;
  };
  while (picks_.size() < selection_.limit && std::ranges::none_of(streams_, is_dry)) {
    const auto newest = std::ranges::max_element(streams_, {}, head);
    if (newest == streams_.end() || newest->waiting.empty()) return {};
    const Stub* hit = newest->waiting.front();
    newest->waiting.pop_front();
    if (is_copy(*hit, *newest) || merged_++ < selection_.offset) continue;
    picks_.push_back({static_cast<std::size_t>(newest - streams_.begin()), hit});
  }
  // A stream with one result left is about to run dry too, as when dates interleave, and is asked in the same round.
  const std::size_t missing = picks_.size() < selection_.limit ? selection_.offset + selection_.limit - merged_ : 0;
  std::vector<std::size_t> wanted;
  for (std::size_t at = 0; at < streams_.size() && missing > 0; ++at) {
    const std::size_t enough = missing > streams_.size() ? 2 : 1;
    if (streams_[at].is_open && streams_[at].waiting.size() < enough) wanted.push_back(at);
  }
  return wanted;
}

std::int64_t Merge::count_total() {
  auto total = static_cast<std::int64_t>(merged_);
  for (const Stream& stream : streams_) {
    total += std::ranges::count_if(stream.waiting, [&](const auto& hit) { return !is_copy(*hit, stream); });
    if (!stream.is_open || stream.pages.empty()) continue;
    const Page& last = *stream.pages.back();
    total += last.claimed_total < last.next_offset ? 1 : last.claimed_total - last.next_offset;
  }
  return total;
}

}  // namespace weir::gateway
