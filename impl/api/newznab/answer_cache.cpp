#include "api/newznab/answer_cache.hpp"

namespace weir::api::newznab {

std::shared_ptr<const Answer> AnswerCache::find(const std::string& request, Instant now, std::string_view version) {
  const std::lock_guard lock(mutex_);
  const auto found = by_request_.find(request);
  if (found == by_request_.end()) return nullptr;
  const auto& answer = found->second->second;
  if (answer->expires <= now || answer->version != version) return nullptr;
  entries_.splice(entries_.begin(), entries_, found->second);
  return answer;
}

void AnswerCache::keep(std::string request, Answer answer) {
  const std::lock_guard lock(mutex_);
  if (const auto old = by_request_.find(request); old != by_request_.end()) drop(old->second);
  bytes_ += request.size() + answer.response.body->capacity();
  entries_.emplace_front(std::move(request), std::make_shared<const Answer>(std::move(answer)));
  by_request_.emplace(entries_.front().first, entries_.begin());
  while (bytes_ > max_bytes_) drop(std::prev(entries_.end()));
}

void AnswerCache::drop(Entries::iterator entry) {
  bytes_ -= entry->first.size() + entry->second->response.body->capacity();
  by_request_.erase(entry->first);
  entries_.erase(entry);
}

}  // namespace weir::api::newznab
