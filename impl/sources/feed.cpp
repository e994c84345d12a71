#include "base/secret.hpp"
#include "sources/kind.hpp"

// RSS, Atom and podcasts.
namespace weir::sources {
namespace {

Result<Candidates> poll_feed(Poll& poll) {
  const auto request = poll.conditional_request(poll.subscription.url);
  const auto response = TRY(poll.egress.send(poll.engine, request));
  if (!TRY(poll.has_changed(request, response))) return {};
  poll.turn = poll.egress.turn_to_read(response);
  auto feed = feed::read_feed(response.body, {response.url, response.header("Content-Type")});
  if (!feed) return fail(Errc::failed, "{}: {}", mask_url(request.url), feed.error().message);
  if (feed->declares_entities) {
    return fail(Errc::failed, "{}: its DOCTYPE declares entities, which is refused", mask_url(request.url));
  }
  Candidates candidates;
  for (feed::Item& entry : feed->items) {
    if (entry.guid.empty()) continue;
    if (entry.language.empty()) entry.language = feed->language;
    subscription::Candidate candidate{.key = subscription::item_key(entry), .entry = std::move(entry)};
    candidate.categories = split_list(candidate.entry.category, "\n");
    candidates.push_back(std::move(candidate));
  }
  return candidates;
}

}  // namespace

extern const Kind feed_kind{.name = "feed",
                            .check = [](const delivery::Context&, subscription::Subscription& s,
                                        std::string&) { return check_web_address(s.url); },
                            .poll = poll_feed};

}  // namespace weir::sources
