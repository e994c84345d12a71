#include "gateway/search.hpp"

#include <prometheus/counter.h>

#include <algorithm>

#include "gateway/merge.hpp"

namespace weir::gateway {
namespace {

// One indexer's part in one search.
class Walk {
 public:
  explicit Walk(Indexer& indexer) : indexer_(indexer), time_left_(indexer.settings().timeout) {}

  // Loads the next page, or notes why there is none.
  void step(const Query& query, Protocol protocol, PageCache& cache) {
    const Clock& clock = indexer_.services().clock;
    const Instant end = clock.instant() + time_left_;
    page = nullptr;
    auto done = pages_read == 0 ? begin(query, protocol) : Outcome<>();
    if (done && !is_elsewhere) done = load(cache, end - clock.instant());
    if (!done) fault = done.error();
    if (fault && fault->reason != Reason::unsupported && fault->reason != Reason::unavailable) note_expiry(*fault);
    time_left_ = end - clock.instant();
  }

  std::shared_ptr<const Page> page;
  std::optional<Fault> fault;
  int pages_read = 0;
  bool is_elsewhere = false;  // it belongs to the other protocol
  bool yields = false;
  Instant expires = Instant::max();

 private:
  void note_expiry(const Fault& cause) { expires = std::min<Instant>(expires, cause.until.value_or(Time())); }

  Outcome<> begin(const Query& query, Protocol protocol) {
    constexpr std::size_t spare_requests = 10, most_requests = 100;
    is_elsewhere = !TRY(indexer_.may_serve(protocol));
    if (is_elsewhere) return {};
    const auto abilities = indexer_.abilities();
    expires = abilities->expires;
    auto parameters = translate(query, abilities->caps, indexer_.settings().categories);
    if (!parameters) return fail(abilities->outage.value_or(parameters.error()));
    request_ = {*std::move(parameters), 0, *abilities->caps.max_limit};
    // Filters that reject everything must not spend the whole budget.
    const std::size_t needed = (query.selection.offset + query.selection.limit) / request_.size;
    requests_left_ = std::min(needed + spare_requests, most_requests);
    if (const auto pull = indexer_.account().check(Use::pull); !pull) {
      yields = true;
      note_expiry(pull.error());
    }
    return {};
  }

  Outcome<> load(PageCache& cache, Millis deadline) {
    if (requests_left_ == 0) return fail(Fault(Reason::failed, "the search needs too many of its pages"));
    const auto entry = TRY(cache.get(indexer_, request_, deadline));
    page = entry.page;
    ++pages_read;
    expires = std::min(expires, entry.expires);
    if (entry.was_asked) --requests_left_;
    request_.offset = page->next_offset;
    if (!page->hits.empty()) request_.after = page->hits.back().identity;
    return {};
  }

  Indexer& indexer_;
  Millis time_left_;
  PageRequest request_;
  std::size_t requests_left_ = 0;
};

// The error for a search that no indexer answered. Ids that nobody supports are no error: they find nothing, and the
// client then tries the title.
std::optional<Fault> common_fault(const std::vector<Absence>& left_out) {
  std::optional<Time> first_free;
  Strings failures;
  for (const auto& [name, fault] : left_out) {
    if (fault.is_limit()) first_free = std::min(first_free.value_or(Time::max()), *fault.until);
    if (fault.reason > Reason::unsupported) failures.push_back(name + ": " + fault.message);
  }
  const auto is_unavailable = [](const Absence& absence) { return absence.fault.reason == Reason::unavailable; };
  if (first_free) return Fault(Reason::budget, join(failures, "; "), first_free);
  if (!failures.empty()) return Fault(Reason::failed, "All indexers failed: " + join(failures, "; "));
  if (left_out.empty() || !std::ranges::all_of(left_out, is_unavailable)) return std::nullopt;
  return Fault(Reason::unavailable, "no indexer offers this function");
}

void tally_walk(const Walk& walk, Indexer& indexer, Results& results) {
  results.expires = std::min(results.expires, walk.expires);
  results.repeat_counters.insert(results.repeat_counters.end(), walk.pages_read, &indexer.counters().cache_hits);
  if (!walk.fault) return;
  const std::string& name = indexer.settings().name;
  auto& absences = indexer.services().metrics.counter(
      {"weir_indexer_left_out_total", "Searches that lack all or some of the indexer's results."},
      {{"indexer", name}, {"reason", walk.fault->label()}});
  absences.Increment();
  results.repeat_counters.push_back(&absences);
  if (walk.fault->is_limit()) results.repeat_counters.push_back(&indexer.counters().hit_limits);
  results.left_out.push_back({name, *walk.fault});
}

}  // namespace

void in_parallel(Tasks& tasks, std::size_t count, const std::function<void(std::size_t)>& job) {
  std::vector<std::future<void>> running;
  for (std::size_t at = 0; at < count; ++at) {
    const auto one = [&job, at] { job(at); };
    running.push_back(at + 1 < count ? tasks.async(one) : std::async(std::launch::deferred, one));
  }
  std::for_each(running.rbegin(), running.rend(), [](auto& one) { one.wait(); });
  for (auto& one : running) one.get();
}

Outcome<Results> search_indexers(const Indexers& indexers, const Query& query, Protocol protocol, bool dedupe_by_title,
                                 PageCache& cache, const Services& services) {
  std::vector<Walk> walks;
  walks.reserve(indexers.size());
  for (const auto& indexer : indexers) walks.emplace_back(*indexer);
  Merge merge(walks.size(), protocol, query.selection, dedupe_by_title);
  for (auto wanted = merge.advance(); !wanted.empty(); wanted = merge.advance()) {
    in_parallel(services.tasks, wanted.size(), [&](std::size_t at) { walks[wanted[at]].step(query, protocol, cache); });
    for (const std::size_t at : wanted) {
      const Walk& walk = walks[at];
      if (walk.fault && walk.fault->reason == Reason::storage) return fail(*walk.fault);
      walk.page ? merge.add(at, walk.page, walk.yields) : merge.close(at);
    }
  }

  const bool ages = query.selection.oldest || query.selection.newest;
  Results results{.offset = query.selection.offset,
                  .total = merge.count_total(),
                  .expires = services.clock.instant() + (ages ? 1min : longest_reuse)};
  for (std::size_t at = 0; at < walks.size(); ++at) tally_walk(walks[at], *indexers[at], results);
  if (std::ranges::all_of(walks, [](const Walk& walk) { return walk.pages_read == 0; })) {
    if (auto fault = common_fault(results.left_out)) return fail(*std::move(fault));
  }
  for (const auto& [stream, hit] : merge.take_picks()) results.offers.push_back({indexers[stream], decode_hit(*hit)});
  TRY(issue_tokens(results.offers, services));
  return results;
}

}  // namespace weir::gateway
