#include <fmt/core.h>

#include <algorithm>

#include "conformance/cases/support/matching_properties.hpp"
#include "conformance/property.hpp"

namespace conform {
namespace {

CASE("rss/properties/word-filters", "RSS-MATCH-1 RSS-MATCH-2") {
  Native rss(c);
  check_word_filters(rss, false);
}

CASE("rss/properties/episode-filters", "RSS-MATCH-3 RSS-MATCH-4") {
  Native rss(c);
  check_episode_filters(rss, false);
}

enum class Action { add, publish_and_refresh, mark_read, move, change_url, rename_rule, remove, restart };

struct Step {
  Action action;
  int feed;   // which of the feeds that exist
  int place;  // which path
  int source;
};

// One sequence of steps, on the server and on a model of it. Three addresses and five paths make clashes common.
class Sequence {
 public:
  Sequence(Native& rss, int number) : rss_(rss), root_(rss.c.name(fmt::format("run{}", number))), rule_(root_) {
    while (sources_.size() < 3) sources_.push_back({rss.new_feed()});
    watched_ = {sources_[0].feed.url};
    rss.save_rule(rule_, {{"enabled", false}, {"affectedFeeds", watched_}}).required();
  }

  // What differs after the step, or "".
  std::string take(const Step& step) {
    expected_status_ = status_ = 0;
    const std::string path = root_ + "\\" + Strings{"a", "b", "a\\c", "b\\d", "a\\c\\e"}.at(step.place);
    if (step.action == Action::add) add(path, step.source);
    if (step.action == Action::rename_rule) rename_rule();
    if (step.action == Action::restart && rss_.c.has("own-server")) restart();
    if (!feeds_.empty()) change(step, feeds_[step.feed % feeds_.size()], path);
    if (status_ != expected_status_) return fmt::format("expected: status {}\nactual:   {}", expected_status_, status_);
    const Json seen = observed();
    return seen == modelled() ? "" : fmt::format("expected: {}\nactual:   {}", modelled().dump(), seen.dump());
  }

  void remove_all() const { rss_.c.api().form("/api/v2/rss/removeItem", {{"path", root_}}); }
  std::string story() const { return mocks::replace_all(mocks::join(story_, "\n"), root_ + "\\", ""); }

 private:
  struct Source {
    Feed feed;
    Strings titles;
  };
  struct Stored {
    Feed feed;
    int source;
    Json read_by_title = Json::object();
  };

  bool is_free(const std::string& path) const {
    const auto is_in_the_way = [&](const Stored& other) { return (path + "\\").starts_with(other.feed.path + "\\"); };
    return !Json(folders_).includes(path) && std::ranges::none_of(feeds_, is_in_the_way);
  }

  bool is_unused(int source) const { return std::ranges::count(feeds_, source, &Stored::source) == 0; }

  void place(Stored& stored, const std::string& path) {
    stored.feed.path = path;
    for (auto end = path.find('\\'); end != std::string::npos; end = path.find('\\', end + 1)) {
      if (!Json(folders_).includes(path.substr(0, end))) folders_.push_back(path.substr(0, end));
    }
  }

  // Whether the model and the server both accept the request.
  bool accepted(const std::string& what, const Response& response, bool allowed, int success = 200) {
    story_.push_back("  " + what);
    status_ = response.status;
    expected_status_ = allowed ? success : 409;
    return allowed && status_ == success;
  }

  void fetch(Stored& stored) {
    stored.feed.route = sources_[stored.source].feed.route;
    rss_.refresh(stored.feed);
    for (const std::string& title : sources_[stored.source].titles) {
      stored.read_by_title = stored.read_by_title.with(title, stored.read_by_title[title].otherwise(false));
    }
  }

  void add(const std::string& path, int source) {
    const Feed& feed = sources_[source].feed;
    const int fetches = rss_.tracker.count(feed.route);
    const Response added = rss_.c.api().post("/api/rss/feeds", {{"url", feed.url}, {"path", path}});
    if (!accepted(fmt::format("add URL {} at {}", source, path), added, is_free(path) && is_unused(source), 201)) {
      return;
    }
    Stored& stored = feeds_.emplace_back(Stored{feed, source});
    stored.feed.id = added.json()["id"].integer();
    place(stored, path);
    rss_.await_fetch(stored.feed, fetches + 1);
    fetch(stored);
  }

  void change(const Step& step, Stored& stored, const std::string& path) {
    const Client api = rss_.c.api();
    const Feed feed = stored.feed;
    if (step.action == Action::publish_and_refresh) {
      Strings& titles = sources_[stored.source].titles;
      rss_.publish(feed, titles.emplace_back(fmt::format("{}.{}", stored.source, titles.size())));
      story_.push_back("  publish an article, and refresh " + feed.path);
      fetch(stored);
    } else if (step.action == Action::mark_read &&
               accepted("mark read " + feed.path, api.post(feed.api("/read")), true)) {
      for (const std::string& title : stored.read_by_title.keys()) {
        stored.read_by_title = stored.read_by_title.with(title, true);
      }
    } else if (step.action == Action::move && !(path + "\\").starts_with(feed.path + "\\")) {
      const Response moved = api.patch(feed.api(), {{"path", path}});
      if (accepted("move " + feed.path + " to " + path, moved, is_free(path))) place(stored, path);
    } else if (step.action == Action::change_url && step.source != stored.source) {
      change_url(stored, step.source);
    } else if (step.action == Action::remove && accepted("delete " + feed.path, api.del(feed.api()), true)) {
      std::erase_if(feeds_, [&](const Stored& other) { return other.feed.id == feed.id; });
    }
  }

  void change_url(Stored& stored, int source) {
    const std::string& url = sources_[source].feed.url;
    const Response changed = rss_.c.api().patch(stored.feed.api(), {{"url", url}});
    if (!accepted(fmt::format("give {} URL {}", stored.feed.path, source), changed, is_unused(source))) return;
    std::ranges::replace(watched_, stored.feed.url, url);
    stored.feed.url = url;
    stored.source = source;
    fetch(stored);
  }

  void rename_rule() {
    const Response renamed = rss_.c.api().post(Native::rule_api(rule_) + "/rename", {{"name", rule_ + "+"}});
    if (accepted("rename the rule", renamed, true)) rule_ += "+";
  }

  void restart() {
    story_.emplace_back("  restart");
    rss_.c.server().restart();
  }

  Json modelled() const {
    Json feeds = Json::object();
    for (const Stored& stored : feeds_) {
      feeds = feeds.with(stored.feed.path, {{"url", stored.feed.url}, {"read", stored.read_by_title}});
    }
    return {{"feeds", feeds}, {"folders", Json(folders_).sorted()}, {"watched", watched_}};
  }

  Json observed() const {
    const Json all = rss_.c.api().get("/api/rss").json();
    const auto is_elsewhere = [&](const std::string& path) { return !(path + "\\").starts_with(root_ + "\\"); };
    Json feeds = Json::object();
    for (const Json& feed : all["feeds"].items()) {
      if (is_elsewhere(feed["path"].str())) continue;
      Json read = Json::object();
      for (const Json& article : rss_.articles({.id = feed["id"].integer()}).items()) {
        read = read.with(article["title"].str(), article["read"]);
      }
      feeds = feeds.with(feed["path"].str(), {{"url", feed["url"]}, {"read", read}});
    }
    Strings folders = all["folders"].sorted().strings();
    std::erase_if(folders, is_elsewhere);
    return {{"feeds", feeds}, {"folders", folders}, {"watched", all["rules"].find("name", rule_)["affectedFeeds"]}};
  }

  Native& rss_;
  std::string root_;
  std::string rule_;
  std::vector<Source> sources_;
  std::vector<Stored> feeds_;
  Strings folders_;
  Strings watched_;
  Strings story_;
  int status_ = 0;
  int expected_status_ = 0;
};

CASE("rss/properties/sequences", "RSS-API-9 RSS-FEED-4 RSS-FEED-5 RSS-FEED-7 RSS-FEED-9 RSS-FEED-10 RSS-FEED-11") {
  using enum Action;
  Native rss(c);
  const auto actions = rc::gen::element(add, add, add, publish_and_refresh, publish_and_refresh, mark_read, move, move,
                                        change_url, rename_rule, remove, restart);
  const auto steps =
      rc::gen::build<Step>(rc::gen::set(&Step::action, actions), rc::gen::set(&Step::feed, from_to(0, 2)),
                           rc::gen::set(&Step::place, from_to(0, 4)), rc::gen::set(&Step::source, from_to(0, 2)));
  int runs = 0;
  check_property(c, 20, [&]() -> std::string {
    const std::vector<Step> drawn = *some(1, 25, steps);
    Sequence sequence(rss, ++runs);
    std::string problem;
    for (std::size_t next = 0; next < drawn.size() && problem.empty(); ++next) problem = sequence.take(drawn[next]);
    sequence.remove_all();
    return problem.empty() ? "" : sequence.story() + "\n" + problem;
  });
}

}  // namespace
}  // namespace conform
