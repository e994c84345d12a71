#include "gateway/page_cache.hpp"

#include <prometheus/counter.h>

#include <thread>

#include "base/crypto.hpp"
#include "base/url.hpp"

namespace weir::gateway {
namespace {

using Entry = PageCache::Entry;

std::string cache_key(Indexer& indexer, const PageRequest& request) {
  const auto protocol = indexer.settings().protocol;
  const auto text =
      fmt::format("{} {} {} {} {} {}", indexer.account().id(), protocol ? static_cast<int>(*protocol) : -1,
                  encode_query({request.parameters.begin(), request.parameters.end()}), request.size, request.offset,
                  request.after);
  return fmt::format("cache:{}:{}", indexer.settings().name, to_hex(sha256(text)));
}

// Gets one page for all the callers in this process.
class Flight {
 public:
  Flight(Indexer& indexer, const PageRequest& request, const std::string& key, Millis deadline)
      : indexer_(indexer),
        state_(indexer.services().state),
        clock_(indexer.services().clock),
        request_(request),
        key_(key),
        ttl_(indexer.settings().cache_ttl),
        end_(clock_.instant() + deadline) {}

  Outcome<Entry> run() {
    constexpr Millis between_looks = 20ms;
    const std::string self = random_uuid(), lock = "lock:" + key_;
    for (std::string awaited; time_left() > 0ms; std::this_thread::sleep_for(between_looks)) {
      if (auto entry = TRY(look(awaited))) return *entry;
      const std::string holder = TRY(state_.lock(lock, self, time_left() + 1s));
      if (holder != self) {
        awaited = holder;
        continue;
      }
      auto entry = ask_unless_just_stored(awaited, self);
      std::ignore = state_.unlock(lock, self);  // it also expires
      return entry;
    }
    return fail(Fault(Reason::failed, "it did not answer in time"));
  }

 private:
  Millis time_left() const { return end_ - clock_.instant(); }

  // With the cache off, a page is still left briefly for the replicas that saw who was fetching it.
  std::string place(const std::string& fetcher) const { return ttl_ > 0s ? key_ : key_ + ':' + fetcher; }

  Result<std::optional<Entry>> look(const std::string& awaited) {
    if (ttl_ == 0s && awaited.empty()) return std::nullopt;
    auto stored = TRY(state_.get(store::SharedState::Shelf::cached, {place(awaited)})).at(0);
    auto page = stored ? unpack_page(stored->bytes) : std::nullopt;
    if (!page) return std::nullopt;
    return Entry{std::make_shared<const Page>(*std::move(page)), std::min(stored->expires, clock_.instant() + ttl_)};
  }

  Outcome<Entry> ask_unless_just_stored(const std::string& awaited, const std::string& self) {
    if (auto entry = state_.is_remote() ? TRY(look(awaited)) : std::nullopt) return *entry;
    const auto page = std::make_shared<const Page>(TRY(indexer_.ask(request_, std::max(time_left(), 1ms))));
    const Instant expires = clock_.instant() + ttl_;
    if (ttl_ > 0s || state_.is_remote()) {
      TRY(state_.put(store::SharedState::Shelf::cached, {{place(self), pack_page(*page)}}, ttl_ > 0s ? ttl_ : 5s));
    }
    return Entry{page, expires, true};
  }

  Indexer& indexer_;
  store::SharedState& state_;
  const Clock& clock_;
  const PageRequest& request_;
  const std::string& key_;
  Seconds ttl_;
  Instant end_;
};

}  // namespace

Outcome<Entry> PageCache::get(Indexer& indexer, const PageRequest& request, Millis deadline) {
  const std::string key = cache_key(indexer, request);
  bool led = false;
  auto entry = flights_.share(key, [&] {
    led = true;
    return Flight(indexer, request, key, deadline).run();
  });
  if (entry) entry->was_asked &= led;
  (entry && !entry->was_asked ? indexer.counters().cache_hits : indexer.counters().cache_misses).Increment();
  return entry;
}

}  // namespace weir::gateway
