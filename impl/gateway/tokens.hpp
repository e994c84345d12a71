#pragma once

#include "gateway/indexer.hpp"

namespace weir::gateway {

// What a token stands for. It holds no key.
struct Ticket {
  Source source;
  Protocol protocol = Protocol::usenet;
  std::string title;
};

// A result as a client gets it.
struct Offer {
  std::shared_ptr<Indexer> indexer;
  Hit hit;
  std::string id;  // INDEXER:TOKEN
};

// For how long after issue_tokens() its offers may be handed out again.
inline constexpr Seconds longest_reuse = 1h;

// Fills in each offer's id, the same for the same result in every replica, and keeps it valid for 14 days.
Result<> issue_tokens(std::vector<Offer>& offers, const Services& services);
bool is_token(std::string_view text);
// Nothing if the token is unknown, has expired or is another indexer's.
Result<std::optional<Ticket>> redeem_token(const Indexer& indexer, std::string_view token);

}  // namespace weir::gateway
