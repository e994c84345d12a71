#include "mocks/workload.hpp"

#include <fmt/core.h>

#include <array>
#include <random>

#include "mocks/tracker.hpp"

namespace mocks {
namespace {

// A name that is no part of any other show's name: all have one length.
std::string show_name(unsigned number, unsigned seed) {
  static constexpr std::array syllables{"vex", "mor", "qui", "lha", "ven", "tid", "bra", "nok",
                                        "sul", "dra", "pel", "wyn", "gor", "fen", "zar", "lum"};
  std::string name;
  for (unsigned rest = number * 40503 + seed * 7919; name.size() < 12; rest /= 16) name += syllables.at(rest % 16);
  name[0] = static_cast<char>(name[0] - 'a' + 'A');
  return name;
}

std::string feed_origin(int feed, int port) {
  return fmt::format("http://127.1.{}.{}:{}", feed / 250, feed % 250 + 1, port);
}

std::string load_feed(const Workload& load, int feed, int port) {
  std::mt19937 random(load.seed * 1000003 + feed);
  const std::int64_t now = unix_now();
  std::string items;
  for (int age = 0; age < load.articles; ++age) {
    // An older article is of a show that no rule wants, or of a wanted show in a resolution that none does.
    const unsigned show = age == 0 ? feed : random() % (4 * load.rules + 1);
    const bool wanted_show = show < static_cast<unsigned>(load.rules);
    const char* resolution = age == 0 || (!wanted_show && random() % 2 == 0) ? "1080p" : "720p";
    const auto season = random() % 9 + 1;
    const auto episode = random() % 24 + 1;
    const std::string title = fmt::format("{}.S{:02}E{:02}.{}.WEB-DL.DDP5.1.H.264-GRP{}", show_name(show, load.seed),
                                          season, episode, resolution, random() % 90);
    const std::string id = fmt::format("{}-{}-{}", load.seed, feed, age);
    items += item_xml({.title = title,
                       .guid = "load-" + id,
                       .url = feed_origin(feed, port) + "/load/download/" + id + ".torrent",
                       .link = feed_origin(feed, port) + "/details/" + id,
                       .date = now - 60 * (age + 1),
                       .size = static_cast<std::int64_t>(random() % 4000 + 200) << 20,
                       .extra = "<category>TV/HD</category><description>A made-up release for load tests: " + title +
                                "</description>"});
  }
  return rss_document(items, fmt::format("Load {}", feed));
}

}  // namespace

void Workload::serve_from(HttpServer& server) const {
  for (int feed = 0; feed < feeds; ++feed) {
    server.serve(fmt::format("/load/{}.xml", feed), feed_reply(load_feed(*this, feed, server.port())));
  }
  server.on("/load/download/*", [](const Request& request) {
    return torrent_reply(make_torrent(split(split(request.path, '/').back(), '.').at(0)));
  });
}

Strings Workload::feed_urls(int port) const {
  Strings urls;
  urls.reserve(feeds);
  for (int feed = 0; feed < feeds; ++feed) urls.push_back(fmt::format("{}/load/{}.xml", feed_origin(feed, port), feed));
  return urls;
}

Json Workload::rule_documents(int port, int feeds_per_rule) const {
  const Strings urls = feed_urls(port);
  Strings members;
  for (int number = 0; number < rules; ++number) {
    Strings watched;
    watched.reserve(feeds_per_rule);
    for (int next = 0; next < std::min(feeds_per_rule, feeds); ++next) watched.push_back(urls[(number + next) % feeds]);
    const bool regex = number % 10 == 7 || number % 10 == 8;
    const std::string show = show_name(number, seed);
    const Json rule = {{"enabled", true},
                       {"useRegex", regex},
                       {"mustContain", regex ? "^" + show + R"(\.S\d+E\d+\..*1080p)" : show + " 1080p"},
                       {"mustNotContain", "hdcam|telesync"},
                       {"episodeFilter", number % 10 == 9 ? "1x1-;" : ""},
                       {"affectedFeeds", watched}};
    members.push_back(fmt::format("\"rule-{:05}\":{}", number, rule.dump()));
  }
  return Json::parse("{" + join(members, ",") + "}");
}

}  // namespace mocks
