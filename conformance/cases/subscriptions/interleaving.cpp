#include "conformance/property.hpp"

#include "conformance/cases/subscriptions/subscriber.hpp"

namespace conform::subscriptions {
namespace {

// One subscription in review mode, beside what its archive must hold.
class Story {
 public:
  static constexpr std::array moves{"publish",     "publish",         "poll",    "poll", "kill during a poll",
                                    "restart",     "queue",           "dismiss", "look", "queue all",
                                    "dismiss all", "drop and reorder"};

  Story(Case& c, std::string prefix)
      : c_(c),
        prefix_(std::move(prefix)),
        podcast_(c.mock<Podcast>()),
        subscription_(c, source(podcast_), reviewing()) {}

  void play(const std::string& move, std::size_t pick) {
    if (move == "publish") {
      listed_.push_back({prefix_ + std::to_string(++published_)});
    } else if (move == "drop and reorder" && !listed_.empty()) {
      std::ranges::rotate(listed_, listed_.begin() + static_cast<int>(pick % listed_.size()));
      listed_.pop_back();
    } else if (move == "kill during a poll" || move == "restart") {
      if (move != "restart") subscription_.start_poll();
      c_.server().kill();
      c_.server().start();
    } else if (move == "look") {
      shown_until_ = subscription_.page("pending")["newest_discovered_at"];
      shown_ = with_state("pending");
    } else if (move.starts_with("queue") || move.starts_with("dismiss")) {
      decide(move.starts_with("queue") ? "queued" : "dismissed", move.ends_with("all"), pick);
    }
    podcast_.list(listed_);
    if (!move.ends_with("poll")) return;
    subscription_.poll();
    for (const auto& episode : listed_) {
      states_ = states_.with(episode.title, states_[episode.title].otherwise("pending"));
    }
  }

  std::string archive_problem() const {
    const Json actual = subscription_.verdicts();
    return actual == states_ ? "" : "expected: " + states_.dump() + "\nactual:   " + actual.dump();
  }

  std::string download_problem() const {
    const Strings wanted = with_state("queued");
    Strings got;
    c_.until("the queued hits arrive", [&] {
      const bool is_idle = !c_.has("outbox") || c_.api().get("/api/v1/outbox").json()["total"] == 0;
      got = downloads(c_).strings();
      std::erase_if(got, [&](const std::string& one) { return !one.starts_with(prefix_); });
      return is_idle && (c_.has("outbox") || got.size() >= wanted.size());
    });
    return got == wanted ? "" : "expected the files: " + Json(wanted).dump() + "\nactual: " + Json(got).dump();
  }

 private:
  Strings with_state(const std::string& state) const {
    Strings titles = states_.keys();
    std::erase_if(titles, [&](const std::string& title) { return states_[title] != state; });
    return titles;
  }

  // A single decision may hit what is decided already.
  void decide(const std::string& state, bool all, std::size_t pick) {
    if (all ? shown_.empty() : states_.size() == 0) return;
    const Strings titles = all ? shown_ : Strings{states_.keys()[pick % states_.size()]};
    all ? void(subscription_.decide_all({{"state", state}, {"until", shown_until_}}))
        : void(subscription_.decide(titles[0], state));
    for (const std::string& title : titles) {
      if (states_[title] == "pending") states_ = states_.with(title, state);
    }
  }

  Case& c_;
  std::string prefix_;
  Podcast& podcast_;
  Subscription subscription_;
  std::vector<mocks::Episode> listed_;
  int published_ = 0;
  Json states_ = Json::object();
  Strings shown_;
  Json shown_until_;
};

CASE("subscriptions/identity/polls-decisions-and-restarts", "SUB-ONCE-1 SUB-ONCE-4 SUB-REVIEW-3 SUB-REVIEW-5",
     "watch-folder") {
  int stories = 0;
  check_property(c, c.has("long-runs") ? 100 : 6, [&] {
    const auto draws = *rc::gen::resize(
        100, rc::gen::nonEmpty(rc::gen::container<std::vector<std::size_t>>(rc::gen::inRange<std::size_t>(0, 1200))));
    Story story(c, "Story" + std::to_string(++stories) + "-");
    std::string told;
    for (const std::size_t draw : draws) {
      const std::string move = Story::moves.at(draw % Story::moves.size());
      told += move + "; ";
      story.play(move, draw / Story::moves.size());
      if (const std::string problem = story.archive_problem(); !problem.empty()) return told + "\n" + problem;
    }
    const std::string problem = story.download_problem();
    return problem.empty() ? "" : told + "\n" + problem;
  });
}

}  // namespace
}  // namespace conform::subscriptions
