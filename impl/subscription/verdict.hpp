#pragma once

#include "feed/feed.hpp"
#include "judge/pattern.hpp"
#include "subscription/subscription.hpp"

namespace weir::subscription {

// Something that a source offers.
struct Candidate {
  std::string key;       // what the subscription knows it by
  std::string copy_key;  // when `key` stands for several copies: of this one alone
  feed::Item entry;
  Strings categories;  // the source's own, the most specific last
  std::optional<int> height;
  std::string password;
  bool is_wanted_asset = true;
};

// The source's own id, else the address, else the title with its date. At most 512 bytes.
std::string item_key(const feed::Item& entry);
std::string address_key(const std::string& url);
std::string bounded_key(const std::string& key);

// A subscription's filters, compiled.
class Judge {
 public:
  static Result<Judge> compile(const Subscription& subscription);

  // Why it is skipped. The field is the reason, as in "title_excluded". Metadata that is absent never rejects.
  std::optional<judge::Rejection> reason_to_skip(const Candidate& candidate, bool is_backlog) const;

 private:
  struct TitleFilter {
    std::string folded_text;
    std::shared_ptr<const judge::Pattern> regex;
  };

  static judge::Match match(const std::vector<TitleFilter>& filters, const judge::Title& title);

  Filters filters_;
  BacklogChoice backlog_;
  std::vector<TitleFilter> contains_, excludes_;
};

}  // namespace weir::subscription
