#include "conformance/cases/support/downloader.hpp"

namespace conform {
namespace {

// Saves a document written as JSON, and gives the rule as the server lists it afterwards.
Json saved(Native& rss, const std::string& document, const std::string& word = "rule") {
  EXPECT_STATUS(rss.save_rule(rss.c.name(word), Json::parse(document)), 200) << "document: " << document;
  return rss.rule(rss.c.name(word));
}

CASE("rss/rules/put-and-list", "RSS-RULE-1") {
  Native rss(c);
  const std::string name = c.name("Show 1080p / 霧?#%");
  const Json rule = {{"mustContain", "show"}, {"priority", -3}, {"affectedFeeds", Strings{rss.new_feed().url}}};
  EXPECT_HAS(rss.save_rule(name, rule).json(), rule.with("name", name));
  EXPECT_HAS(rss.rule(name), rule);
  EXPECT_HAS(rss.save_rule(name, {{"mustContain", "film"}}).json(),
             {{"mustContain", "film"}, {"priority", 0}, {"enabled", true}});
  EXPECT_IS(rss.rule(name)["mustContain"], "film");
}

CASE("rss/rules/two-spellings", "RSS-RULE-2") {
  Native rss(c);
  const Json both = Json::parse(R"({"assignedCategory": "tv", "savePath": "/tv", "addPaused": true,
                                    "torrentParams": {"category": "tv", "save_path": "/tv", "stopped": true}})");
  EXPECT_HAS(saved(rss, both.without("torrentParams").dump(), "old"), both);
  EXPECT_HAS(saved(rss, R"({"torrentParams": {"category": "tv", "save_path": "/tv", "stopped": true}})", "new"), both);
  EXPECT_HAS(saved(rss, R"({"torrentParams": {"category": "tv", "save_path": "/tv", "paused": true}})", "mid"), both);
  EXPECT_IS(saved(rss, R"({"torrentParams": {"tags": ["a", "b c"]}})")["torrentParams"]["tags"], Strings{"a", "b c"});
}

CASE("rss/rules/torrent-params-win", "RSS-RULE-3") {
  Native rss(c);
  EXPECT_HAS(saved(rss, R"({"assignedCategory": "old", "savePath": "/old", "addPaused": true,
                            "torrentParams": {"category": "new", "save_path": "/new", "stopped": false}})"),
             {{"assignedCategory", "new"}, {"savePath", "/new"}, {"addPaused", false}});
}

CASE("rss/rules/wrong-types-that-are-refused", "RSS-RULE-4") {
  Native rss(c);
  const Json before = saved(rss, R"({"mustContain": "kept"})");
  const Json wrong = Json::parse(R"({"enabled": "yes", "useRegex": 1, "smartFilter": [], "mustContain": 1080,
    "mustNotContain": ["cam"], "episodeFilter": true, "affectedFeeds": 3, "previouslyMatchedEpisodes": {},
    "assignedCategory": 5, "savePath": false})");
  for (const std::string& key : wrong.keys()) {
    EXPECT_STATUS(rss.save_rule(c.name("rule"), Json::object().with(key, wrong[key])), 400)
        << key << " is " << wrong[key];
  }
  EXPECT_IS(rss.rule(c.name("rule")), before);
}

CASE("rss/rules/wrong-types-that-are-defaults", "RSS-RULE-5") {
  Native rss(c);
  const Json plain = saved(rss, "{}", "plain").without("name");
  EXPECT_HAS(plain, {{"priority", 0}, {"ignoreDays", 0}, {"lastMatch", ""}});
  EXPECT_IS(saved(rss, R"({"priority": "high", "ignoreDays": [2], "lastMatch": true, "addPaused": "yes",
                           "torrentParams": {"category": 1, "save_path": [], "tags": 2, "stopped": "no"}})")
                .without("name"),
            plain);
}

CASE("rss/rules/history-is-kept", "RSS-RULE-6") {
  Native rss(c);
  const std::string history =
      R"({"lastMatch": "Mon, 21 Sep 2026 14:13:20 +0000", "previouslyMatchedEpisodes": ["S01E05"]})";
  saved(rss, history);
  EXPECT_HAS(saved(rss, R"({"mustContain": "edited"})"), Json::parse(history));
  const std::string cleared = R"({"lastMatch": "", "previouslyMatchedEpisodes": []})";
  EXPECT_HAS(saved(rss, cleared), Json::parse(cleared));
}

CASE("rss/rules/other-fields-are-dropped", "RSS-RULE-7") {
  Native rss(c);
  const Json rule = saved(rss, R"({"torrentContentLayout": "Subfolder", "torrentParams": {"category": "tv",
    "skip_checking": true, "use_auto_tmm": true, "download_limit": 1000, "content_layout": "Subfolder"}})");
  EXPECT_IS(rule["torrentContentLayout"], nullptr);
  EXPECT_HAS(rule["torrentParams"], {{"category", "tv"}, {"skip_checking", false}});
  for (const char* key : {"use_auto_tmm", "download_limit", "content_layout"}) {
    EXPECT_LACKS(rule["torrentParams"].keys(), key);
  }
}

CASE("rss/rules/lenient-input", "RSS-RULE-8") {
  Native rss(c);
  EXPECT_HAS(saved(rss, R"({"enabled": null, "mustContain": null, "affectedFeeds": null, "ignoreDays": -2})"),
             {{"enabled", true}, {"mustContain", ""}, {"affectedFeeds", Json::list()}, {"ignoreDays", 0}});
  EXPECT_HAS(
      saved(rss, R"({"previouslyMatchedEpisodes": "S01E01\nS01E02", "lastMatch": 1790000000})"),
      {{"previouslyMatchedEpisodes", Strings{"S01E01", "S01E02"}}, {"lastMatch", "Mon, 21 Sep 2026 14:13:20 +0000"}});
  EXPECT_HAS(
      saved(rss,
            R"({"assignedCategory": "tv", "savePath": "/tv", "torrentParams": {"category": "", "save_path": ""}})"),
      {{"assignedCategory", "tv"}, {"savePath", "/tv"}});
}

CASE("rss/rules/tags-are-erased", "RSS-RULE-9") {
  Native rss(c);
  EXPECT_IS(saved(rss, R"({"torrentParams": {"tags": ["a"]}})")["torrentParams"]["tags"], Strings{"a"});
  c.answer(saved(rss, R"({"mustContain": "edited"})")["torrentParams"]["tags"].size() == 0);
}

CASE("rss/rules/broken-regex", "RSS-RULE-10") {
  Native rss(c);
  for (const char* key : {"mustContain", "mustNotContain"}) {
    for (const char* pattern : {"(vexmoor", "[a-", "x{3,1}", "*vexmoor"}) {
      const Json rule = Json::object().with(key, pattern);
      EXPECT_STATUS(rss.save_rule(c.name("regex"), rule.with("useRegex", true)), 400) << rule;
      EXPECT_STATUS(rss.save_rule(c.name("words"), rule), 200) << rule;
    }
  }
  EXPECT_FALSE(rss.rule(c.name("regex")).exists());
}

CASE("rss/rules/unreadable-episode-filter", "RSS-RULE-11") {
  Native rss(c);
  for (const char* filter : {"zz", "1xfive;", "0x1;", "S01E01-soon;"}) {
    EXPECT_STATUS(rss.save_rule(c.name("rule"), {{"episodeFilter", filter}}), 400) << filter;
  }
  const std::string message = rss.save_rule(c.name("rule"), {{"episodeFilter", "zz"}}).any_json()["error"].str();
  for (const char* form : {R"(\dx\d)", R"(S\d+E\d)"}) {
    EXPECT_FALSE(mocks::regex_find(message, form).empty()) << "no example like " << form << " in: " << message;
  }
  EXPECT_STATUS(rss.save_rule(c.name("rule"), {{"episodeFilter", "1x1;"}}), 200);
}

CASE("rss/rules/rename-and-delete", "RSS-RULE-12") {
  Native rss(c);
  const Json rule = saved(rss, R"({"mustContain": "one", "previouslyMatchedEpisodes": ["S01E05"]})", "old");
  const Json other = saved(rss, R"({"mustContain": "two"})", "other");
  const std::string rename = Native::rule_api(c.name("old")) + "/rename";
  EXPECT_STATUS(c.api().post(rename, {{"name", c.name("other")}}), 409);
  EXPECT_STATUS(c.api().post(rename, {{"name", c.name("new")}}), 200);
  EXPECT_IS(rss.rule(c.name("new")), rule.with("name", c.name("new")));
  EXPECT_STATUS(c.api().del(Native::rule_api(c.name("new"))), 200);
  for (const char* word : {"old", "new"}) EXPECT_FALSE(rss.rule(c.name(word)).exists()) << word;
  EXPECT_IS(rss.rule(c.name("other")), other);
}

CASE("rss/rules/order-and-answers", "RSS-RULE-13") {
  Native rss(c);
  for (const auto& [word, priority] : {std::pair{"a", 10}, {"c", 2}, {"b", 2}, {"d", -1}}) {
    rss.save_rule(c.name(word), {{"priority", priority}}).required();
  }
  Strings names = c.api().get("/api/rss/rules").json().pluck("name").strings();
  std::erase_if(names, [&](const std::string& name) { return !name.starts_with(c.tag()); });
  EXPECT_IS(names, Strings{c.name("d"), c.name("b"), c.name("c"), c.name("a")});
  const std::string rename = Native::rule_api(c.name("a")) + "/rename";
  EXPECT_STATUS(c.api().post(rename, {{"name", "  "}}), 400);
  EXPECT_IS(c.api().post(rename, {{"new_name", " " + c.name("e") + " "}}).json(), {{"name", c.name("e")}});
  EXPECT_IS(c.api().del(Native::rule_api(c.name("e"))).json(), {{"removed", c.name("e")}});
}

CASE("rss/preview/changes-nothing", "RSS-RULE-14", "own-server") {
  Native rss(c);
  const Feed feed = rss.add_feed({"Vexmoor.S01E01", "Quillhaven.S01E01"});
  for (const bool enabled : {false, true}) {
    const Json draft = {{"enabled", enabled}, {"mustContain", "vexmoor"}, {"savePath", c.folder("saved")}};
    EXPECT_IS(rss.matching(feed, draft), Strings{"Vexmoor.S01E01"});
  }
  EXPECT_IS(c.api().get("/api/rss/rules").json(), Json::list());
  rss.expect_delivered(feed, {});
}

CASE("rss/preview/counts", "RSS-RULE-15", "adds") {
  Native rss(c);
  const Feed feed = rss.add_feed({"Vexmoor read", "Vexmoor taken", "Vexmoor new", "Quillhaven"});
  const Feed other = rss.add_feed({"Vexmoor elsewhere"});
  c.api().post(feed.api("/read"), {{"guid", rss.article(feed, "Vexmoor read")["guid"]}}).required();
  rss.watch(feed, {{"mustContain", "taken"}, {"priority", -1}});
  rss.await_taken(feed, "Vexmoor taken");
  const Json draft = {{"mustContain", "vexmoor"}, {"affectedFeeds", Strings{feed.url, other.url}}};
  EXPECT_HAS(c.api().post("/api/rss/preview", draft).json(), {{"count", 4}, {"would_add", 2}});
}

CASE("rss/preview/of-a-stored-rule", "RSS-RULE-16") {
  Native rss(c);
  const Feed feed = rss.add_feed({"Vexmoor.S01E01"});
  const Feed barren = rss.add_feed({"Quillhaven.S01E01"});
  const Json rule = {{"enabled", false}, {"mustContain", "vexmoor"}, {"affectedFeeds", Strings{feed.url, barren.url}}};
  rss.save_rule(c.name("rule"), rule).required();
  const Json matching = c.api().get(Native::rule_api(c.name("rule")) + "/matching").json();
  EXPECT_IS(matching, c.api().post("/api/rss/preview", rule).json());
  EXPECT_HAS(matching["feeds"].find("id", feed.id),
             {{"path", feed.path}, {"name", feed.path}, {"articles", rss.articles(feed)}});
  EXPECT_IS(matching["feeds"].find("id", barren.id)["articles"], Json::list());
  EXPECT_STATUS(c.api().post("/api/rss/preview", rule.with("episodeFilter", "zz")), 400);
}

}  // namespace
}  // namespace conform
