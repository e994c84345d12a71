#include <fmt/core.h>

#include <map>
#include <mutex>

#include "conformance/bench/workloads.hpp"
#include "conformance/cases/newznab/hydra.hpp"
#include "conformance/cases/subscriptions/subscriber.hpp"
#include "conformance/harness/data.hpp"
#include "conformance/harness/target.hpp"
#include "conformance/harness/transcript.hpp"

// Sets the scene for interfaces.toml and times its calls. The head of that file says what its keys mean.
namespace conform {
namespace {

constexpr const char* interfaces_shape = R"({"sizes": {"*": {"*": 0}}, "groups": [{
  "name": "", "needs": [""], "query": {"*": ""}, "stopped": true,
  "calls": [{"call": "", "note": "", "body": "", "until": "", "expect": "", "times": null, "keep": {"*": ""}}]}]})";

// Stands before a mock indexer and remembers its answers, whatever the words, so that the mock is not what is timed.
void remember_answers(mocks::HttpServer& front, const mocks::Indexer& indexer) {
  const auto answers = std::make_shared<std::map<std::string, std::string>>();
  const auto mutex = std::make_shared<std::mutex>();
  front.on("*", [answers, mutex, own = front.url(), origin = indexer.url()](const mocks::Request& request) {
    const std::string target = mocks::regex_replace(request.target, R"(\bq=[^&]*)", "q=");
    const std::lock_guard lock(*mutex);
    if (!answers->contains(target)) {
      answers->emplace(target, mocks::replace_all(Client().get(origin + target).body, origin, own));
    }
    return mocks::feed_reply(answers->at(target));
  });
}

// The mocks and the bulk of the server's state. `values` names them for the calls.
class Scene {
 public:
  Scene(Case& c, const Json& size) : c_(c), size_(size) {
    for (const std::string& name : size.keys()) values[name] = size[name].text();
    values["seed"] = std::to_string(c.seed());
    if (c.has("profile:newznab")) add_indexers();
    if (c.has("profile:subscriptions")) add_sources();
    if (c.has("outbox")) add_backlogs();
    values["url"] = c.api().base_url;
    if (c.has("api-key")) values["api_key"] = c.server().variable("api_key");
    if (c.has("import")) fill_ledger(c, count("ledger"));
    if (c.has("profile:qbittorrent")) load_feeds();
  }

  Variables values;

 private:
  int count(const char* name) const { return static_cast<int>(size_[name].integer()); }
  std::string title(const char* show, int number) const {
    return fmt::format("{}{}.S{:02}E{:02}.1080p.WEB-DL-GRP", show, c_.seed(), number / 90 + 1, number % 90 + 1);
  }

  void add_indexers() {
    Hydra hydra(c_);
    for (int number = 0; number <= count("indexers"); ++number) {
      const bool torrents = number == 0;
      mocks::IndexerTraits traits{.quirks = {torrents ? "torrents" : "permalink"}};
      auto& front = c_.mock<mocks::HttpServer>();
      const Json settings{{"host", front.url()}, {"protocol", torrents ? "torrent" : "usenet"}};
      mocks::Indexer& indexer = hydra.add(fmt::format("i{}", number), settings, traits);
      for (int age = 0; age < count("listings"); ++age) {
        indexer.add({title("Listed", age) + std::to_string(number), listing_time - 600 * age - number});
      }
      remember_answers(front, indexer);
      values["indexer_url"] = front.url("/api");
      values["indexer_key"] = indexer.key();
    }
    values["gateway_key"] = hydra.key();
  }

  void add_sources() {
    auto& podcast = c_.mock<mocks::Podcast>();
    podcast.publish_all(subscriptions::numbered("Talk ", count("episodes")));
    values["podcast_url"] = podcast.feed_url();
    mocks::write_file(c_.server().dir() + "/podcast.xml", podcast.document());
    auto& site = c_.mock<mocks::ReleaseSite>();
    auto& forge = c_.mock<mocks::Forge>("github");
    for (int number = 0; number < count("releases"); ++number) {
      site.post(title("Posted", number));
      forge.release(fmt::format("v1.{}", number), {{fmt::format("tool-1.{}-linux-x86_64.tar.gz", number)}});
    }
    values["site_url"] = site.url();
    values["site_rule"] = subscriptions::site_rule(c_, site).dump();
    values["forge_url"] = forge.repository_url();
    subscriptions::script(c_, "list.sh",
                          fmt::format("seq -f '{}%g.mp3' {}", podcast.url("/media/"), count("releases")));
  }

  // Two feeds of magnets, for review and the outbox, and a client that is down, so that what it is to get waits.
  void add_backlogs() {
    for (const char* show : {"Parked", "Handed"}) {
      std::vector<Release> releases(count("backlog"));
      for (int number = 0; Release & release : releases)
        release = c_.tracker().release(title(show, number++)).as_magnet();
      c_.tracker().list(fmt::format("/{}.xml", show), releases);
    }
    c_.tracker().serve("/empty/*", mocks::feed_reply(mocks::rss_document("")));
    values["tracker"] = c_.tracker().url();
    auto& down = c_.mock<mocks::HttpServer>();
    down.stop();
    c_.configure(client_settings("transmission", down.url()));
    c_.configure(client_settings("qbittorrent", c_.mock<mocks::DownloadClient>("qbittorrent-4.6.7").url(), "client2"));
    c_.configure({{"rss.max_articles", count("backlog")}, {"race.clients", "[]"}, {"hoard.clients", R"(["client"])"}});
  }

  void load_feeds() {
    const mocks::Workload load{count("feeds"), count("articles"), count("rules"), c_.seed()};
    load.serve_from(feeds_);
    const Client api = unrecorded_api(c_);
    const Json rules = load.rule_documents(feeds_.port(), 5);
    for (const std::string& name : rules.keys()) {
      const Json rule = rules[name].with("savePath", c_.folder("saved")).with("addPaused", true);
      api.form("/api/v2/rss/setRule", {{"ruleName", name}, {"ruleDef", rule.dump()}}).required();
    }
    const Strings urls = load.feed_urls(feeds_.port());
    for (int number = 0; const std::string& url : urls) {
      api.form("/api/v2/rss/addFeed", {{"url", url}, {"path", fmt::format("load{}", number++)}}).required();
    }
    c_.until_is("the number of deliveries", [&] { return api.get("/api/v2/torrents/info").json().size(); }, load.feeds);
    values["feed_url"] = urls.front();
    values["all_feeds"] = Json(urls).dump();
    values["show"] = mocks::split(rules["rule-00000"]["mustContain"].str(), ' ').front();
    values["saved"] = c_.folder("saved");
  }

  Case& c_;
  Json size_;
  mocks::HttpServer feeds_{mocks::Address{"loopback"}};
};

// The nth match's first group, or the last one's.
std::string nth_match(const std::string& text, const std::string& pattern, int n) {
  std::string rest = text.substr(0, 30'000), found;
  for (Strings match; n-- >= 0 && !(match = mocks::regex_find(rest, pattern)).empty();) {
    found = match.at(1);
    rest.erase(0, rest.find(match[0]) + match[0].size());
  }
  return found;
}

class Caller {
 public:
  Caller(Case& c, Variables values) : c_(c), values_(std::move(values)), api_(unrecorded_api(c)) {}

  void time_group(const Json& group, Figures& figures) {
    if (group["stopped"] == true) c_.server().stop();
    api_.query.clear();
    for (const std::string& name : group["query"].otherwise(Json::object()).keys()) {
      api_.query.emplace_back(name, filled(group["query"][name]));
    }
    for (const Json& row : group["calls"].items()) {
      std::string name = group["name"].str() + ": " + mocks::regex_replace(row["call"].str(), R"(\$\{(\w+)\})", "{$1}");
      if (row["note"].exists()) name += ", " + row["note"].str();
      try {
        time_row(row, name, figures);
      } catch (const std::runtime_error& error) {
        figures.problems.push_back(name + "\n" + error.what());
      }
    }
  }

 private:
  std::string filled(const Json& text) const {
    if (const auto whole = expand(text.otherwise("").text(), values_)) return *whole;
    throw std::runtime_error("something in " + text.text() + " has no value");
  }

  void time_row(const Json& row, const std::string& name, Figures& figures) {
    std::vector<double> times;
    std::string answer;
    for (int n = 0; n < std::stoi(filled(row["times"].otherwise(5))); ++n) {
      values_["n"] = std::to_string(n);
      for (const auto& [key, kept] : kept_) values_[key] = kept[std::min<std::size_t>(n, kept.size() - 1)];
      const std::string call = filled(row["call"]), body = filled(row["body"]), expected = filled(row["expect"]);
      const std::string watched = filled(row["until"]);
      const std::string before = watched.empty() ? "" : api_.get(watched).body;
      const auto start = BenchClock::now();
      answer = perform(call, body);
      const auto verdict = [&] {
        answer = api_.get(watched).body;
        return answer != before && mocks::contains(answer, expected) ? "changed, with " + expected : answer;
      };
      if (!watched.empty()) c_.until_is(watched, verdict, "changed, with " + expected);
      times.push_back(ms_since(start));
      if (!mocks::contains(answer, expected)) {
        throw std::runtime_error("expected: an answer with " + expected + "\nactual:   " + excerpt(answer, 300));
      }
      for (const std::string& key : row["keep"].otherwise(Json::object()).keys()) {
        kept_[key].resize(n);
        kept_[key].push_back(nth_match(answer, row["keep"][key].str(), n));
      }
    }
    figures.add(name + " (ms)", median_of(times), answer.size());
  }

  std::string perform(const std::string& call, std::string body) const {
    Strings words = mocks::split(call, ' ');
    if (words.at(0) == "weir") return c_.server().command({words.begin() + 1, words.end()});
    if (words[0] == "tool") {
      body = fmt::format(R"({{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{{"name":"{}","arguments":{}}}}})",
                         words.at(1), body.empty() ? "{}" : body);
      words = {"POST", "/mcp"};
    }
    const char* type = body.starts_with('{') ? "application/json" : "application/x-www-form-urlencoded";
    Response answer = api_.send({words[0], words.at(1), {{"Content-Type", type}}, body});
    answer.required();
    return std::move(answer.body);
  }

  Case& c_;
  Variables values_;
  Client api_;
  std::map<std::string, Strings> kept_;
};

}  // namespace

void bench_interfaces(Case& c, const std::string& size, Figures& figures) {
  const std::string file = data_path("conformance/bench/interfaces.toml");
  const Json table = read_toml(file);
  check_shape(table, Json::parse(interfaces_shape), file);
  const Scene scene(c, table["sizes"][size]);
  Caller caller(c, scene.values);
  for (const Json& group : table["groups"].items()) {
    const auto has = [&](const std::string& capability) { return c.has(capability); };
    if (std::ranges::all_of(group["needs"].strings(), has)) caller.time_group(group, figures);
  }
  c.server().stop();
  const auto start = BenchClock::now();
  c.server().start();
  figures.add("start to first answer (ms)", ms_since(start));
}

}  // namespace conform
