#pragma once

#include "delivery/retrieval.hpp"
#include "store/subscriptions.hpp"
#include "subscription/verdict.hpp"

// The kinds of subscription. A new one is a file that defines a Kind, and a line in kind.cpp.
namespace weir::sources {

// What one poll works with, and what it learns apart from its items.
struct Poll {
  const delivery::Context& context;
  delivery::Egress& egress;
  const subscription::Subscription& subscription;
  store::Source source;  // the poll updates its validators and is_local
  std::string secret;
  Engine engine;
  bool is_first;  // nothing that it finds is known yet
  std::stop_token stop;
  std::string warning;
  std::optional<Time> not_before;  // the source's allowance is used up until then
  delivery::Egress::Turn turn;

  Result<bool> knows(const std::string& key) const;
  net::Request conditional_request(std::string url) const;
  // Notes the validators. Returns whether there is a body to read, and an error for a status that is no success.
  Result<bool> has_changed(const net::Request& request, const net::Response& response);
};

using Candidates = std::vector<subscription::Candidate>;

struct Kind {
  const char* name;
  Seconds shortest_interval = 5min;
  // Checks and tidies a subscription before it is saved. `secret` is the key that it will have.
  Result<> (*check)(const delivery::Context& context, subscription::Subscription& subscription, std::string& secret);
  // An error with retry_at is a rate limit.
  Result<Candidates> (*poll)(Poll& poll);
  // How an item is fetched, if not as a plain link.
  Result<delivery::Retrieved> (*retrieve)(delivery::Retrieval& retrieval) = nullptr;
  bool lists_payloads = false;  // its items are always torrents or NZBs
  bool has_backlog = true;
  bool runs_programs = false;  // so only the admin may touch it
};

Result<const Kind*> find_kind(std::string_view name);
Result<delivery::Retrieved> retrieve(delivery::Retrieval& retrieval);

// The check of a kind whose address is a web address. The error's id starts with `area`.
Result<> check_web_address(const std::string& url, std::string_view area = "subscription");

}  // namespace weir::sources
