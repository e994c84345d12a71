#include "conformance/cases/support/downloader.hpp"

namespace conform {
namespace {

Client new_session(Case& c) { return with_cookie_of(c, sign_in_with(c, c.server().variable("password"))); }

CASE("qbittorrent/access/reads-need-credentials", "QB-ACCESS-1") {
  for (const std::string route : {"rss/items", "rss/rules", "rss/matchingArticles?ruleName=x", "app/version",
                                  "app/preferences", "torrents/info?hashes=0", "torrents/categories"}) {
    EXPECT_STATUS(c.anonymous().get("/api/v2/" + route), 403);
    EXPECT_STATUS(c.api().get("/api/v2/" + route), 200);
  }
}

CASE("qbittorrent/access/writes-need-credentials", "QB-ACCESS-1") {
  Qbit qb(c);
  const std::string name = c.name("intruder");
  EXPECT_STATUS(c.anonymous().form("/api/v2/rss/addFolder", {{"path", name}}), 403);
  EXPECT_STATUS(c.anonymous().form("/api/v2/rss/setRule", {{"ruleName", name}, {"ruleDef", "{}"}}), 403);
  EXPECT_STATUS(c.anonymous().form("/api/v2/torrents/createCategory", {{"category", name}}), 403);
  EXPECT_FALSE(qb.item(name).exists());
  EXPECT_FALSE(qb.rule(name).exists());
  EXPECT_FALSE(qb.get("torrents/categories").json()[name].exists());
}

CASE("qbittorrent/access/login-gives-a-session", "QB-ACCESS-2", "password") {
  const Response login = sign_in_with(c, c.server().variable("password"));
  EXPECT_STATUS(login, 200, 204);
  EXPECT_IS(login.body, login.status == 204 ? "" : "Ok.");
  EXPECT_HAS(login.header("Set-Cookie"), "SID");
  EXPECT_STATUS(with_cookie_of(c, login).get("/api/v2/rss/rules"), 200);
}

CASE("qbittorrent/access/wrong-password", "QB-ACCESS-3", "password own-server") {
  const std::string right = c.server().variable("password");
  for (const std::string& wrong : {right + "x", right.substr(0, right.size() - 1), std::string()}) {
    const Response login = sign_in_with(c, wrong);
    EXPECT_STATUS(login, 200, 401);
    EXPECT_TRUE(login.status == 401 || login.body == "Fails.") << "the body is " << login.body;
    EXPECT_STATUS(with_cookie_of(c, login).get("/api/v2/rss/rules"), 403);
  }
}

CASE("qbittorrent/access/logout-ends-one-session", "QB-ACCESS-4", "password") {
  const Client leaving = new_session(c);
  const Client staying = new_session(c);
  EXPECT_STATUS(leaving.get("/api/v2/rss/rules"), 200);
  EXPECT_STATUS(leaving.form("/api/v2/auth/logout"), 200, 204);
  EXPECT_STATUS(leaving.get("/api/v2/rss/rules"), 403);
  EXPECT_STATUS(staying.get("/api/v2/rss/rules"), 200);
}

CASE("qbittorrent/access/invented-cookie", "QB-ACCESS-1", "password own-server") {
  std::string cookie = mocks::field(new_session(c).headers, "Cookie");
  ASSERT_FALSE(cookie.empty()) << "the login set no cookie";
  cookie.back() = cookie.back() == 'a' ? 'b' : 'a';
  EXPECT_STATUS(c.anonymous().with_header("Cookie", cookie).get("/api/v2/rss/rules"), 403);
}

CASE("qbittorrent/access/cookie-attributes", "QB-ACCESS-5", "password") {
  const std::string cookie = mocks::lower(sign_in_with(c, c.server().variable("password")).header("Set-Cookie"));
  const std::string attributes = cookie.substr(std::min(cookie.find(';'), cookie.size()));
  for (const char* attribute : {"httponly", "path=/", "samesite="}) EXPECT_HAS(attributes, attribute);
  EXPECT_LACKS(attributes, "samesite=none");
}

CASE("qbittorrent/access/lock-out", "QB-ACCESS-6", "password own-server") {
  EXPECT_STATUS(sign_in_with(c, "a slip of the finger"), 200, 401);
  EXPECT_STATUS(new_session(c).get("/api/v2/rss/rules"), 200);
  Response last;
  for (int guess = 0; guess < 20 && last.status != 403; ++guess) {
    last = sign_in_with(c, "guess " + std::to_string(guess));
  }
  EXPECT_STATUS(last, 403);
}

CASE("qbittorrent/access/no-cross-site-writes", "QB-ACCESS-7", "password") {
  Qbit qb(c);
  const Client session = new_session(c);
  for (const char* header : {"Origin", "Referer"}) {
    const Client elsewhere = session.with_header(header, "http://elsewhere.example");
    EXPECT_STATUS(elsewhere.form("/api/v2/rss/addFolder", {{"path", c.name("forged")}}), 401, 403);
    EXPECT_STATUS(
        session.with_header(header, session.base_url).form("/api/v2/rss/addFolder", {{"path", c.name(header)}}), 200);
  }
  EXPECT_FALSE(qb.item(c.name("forged")).exists());
}

CASE("qbittorrent/access/restart-ends-sessions", "QB-ACCESS-8", "password own-server") {
  const Client session = new_session(c);
  EXPECT_IS(session.get("/api/v2/torrents/info").json().type(), "array");
  c.server().restart();
  c.answer(session.get("/api/v2/torrents/info").status == 403);
}

CASE("qbittorrent/wire/versions", "QB-WIRE-1") {
  const std::string version = c.api().get("/api/v2/app/version").required().body;
  EXPECT_FALSE(mocks::regex_find(version, R"(^v\d+\.\d+\.\d+\S*$)").empty()) << "app/version is " << version;
  const std::string api = c.api().get("/api/v2/app/webapiVersion").required().body;
  EXPECT_FALSE(mocks::regex_find(api, R"(^2\.\d+(\.\d+)?$)").empty()) << "app/webapiVersion is " << api;
}

CASE("qbittorrent/wire/preferences", "QB-WIRE-2") {
  EXPECT_SHAPE(c.api().get("/api/v2/app/preferences").json(), {{"save_path", "string"}});
}

CASE("qbittorrent/wire/build-info", "QB-WIRE-3") {
  EXPECT_SHAPE(c.api().get("/api/v2/app/buildInfo").json(),
               {{"qt", "string"}, {"libtorrent", "string"}, {"bitness", "number"}});
}

CASE("qbittorrent/wire/writes-are-post", "QB-WIRE-4") {
  Qbit qb(c);
  const Feed feed = qb.add_feed({"Vexmoor.S01E01"});
  const std::string rule = c.name("rule");
  qb.save_rule(rule, {{"enabled", false}}).required();
  const std::string other = c.name("other");
  const Fields all{{"path", feed.path}, {"itemPath", feed.path}, {"destPath", other}, {"url", feed.url + "2"},
                   {"ruleName", rule},  {"newRuleName", other},  {"ruleDef", "{}"},   {"category", other}};
  for (const char* route :
       {"rss/addFolder", "rss/addFeed", "rss/markAsRead", "rss/refreshItem", "rss/moveItem", "rss/removeItem",
        "rss/setRule", "rss/renameRule", "rss/removeRule", "torrents/createCategory"}) {
    EXPECT_STATUS(qb.get(route, all), 405);
  }
  EXPECT_FALSE(qb.is_read(feed, "Vexmoor.S01E01"));
  EXPECT_IS(qb.rule(rule)["enabled"], false);
}

CASE("qbittorrent/wire/missing-parameter", "QB-WIRE-5") {
  Qbit qb(c);
  for (const char* route : {"addFolder", "addFeed", "removeItem", "moveItem", "refreshItem", "markAsRead", "setRule",
                            "renameRule", "removeRule", "matchingArticles"}) {
    EXPECT_STATUS(qb.post(std::string("rss/") + route, {{"unrelated", "1"}}), 400);
  }
  EXPECT_STATUS(qb.post("rss/moveItem", {{"itemPath", c.name("a")}}), 400);
  EXPECT_STATUS(qb.post("rss/setRule", {{"ruleName", c.name("a")}}), 400);
  EXPECT_STATUS(qb.post("rss/renameRule", {{"ruleName", c.name("a")}}), 400);
}

CASE("qbittorrent/wire/writes-answer-empty", "QB-WIRE-6") {
  Qbit qb(c);
  const Feed feed = qb.new_feed();
  for (const Response& written :
       {qb.post("rss/addFolder", {{"path", c.name("folder")}}),
        qb.post("rss/addFeed", {{"url", feed.url}, {"path", feed.path}}), qb.save_rule(c.name("rule"), Json::object()),
        qb.post("rss/removeRule", {{"ruleName", c.name("rule")}}), qb.post("rss/removeItem", {{"path", feed.path}})}) {
    EXPECT_STATUS(written, 200);
    EXPECT_IS(written.body, "") << written.request;
  }
}

CASE("qbittorrent/wire/text-stays-text", "QB-WIRE-7") {
  Qbit qb(c);
  for (const char* word : {"a b+c", "100% & more=yes", "Вьюга 霧 🦊", "\"quoted\" <b>'s", "x'); DROP TABLE rules;--"}) {
    const std::string name = c.name(word);
    qb.add_folder(name);
    qb.save_rule(name, {{"mustContain", word}}).required();
    EXPECT_IS(qb.item(name), Json::object()) << name;
    EXPECT_IS(qb.rule(name)["mustContain"], word);
  }
}

CASE("qbittorrent/wire/reads-take-a-form", "QB-WIRE-8") {
  Qbit qb(c);
  const Feed feed = qb.add_feed({"Vexmoor.S01E01"});
  qb.save_rule(c.name("rule"), {{"enabled", false}, {"affectedFeeds", Strings{feed.url}}}).required();
  EXPECT_IS(qb.post("rss/items", {{"withData", "true"}}).json()[feed.path]["articles"].size(), 1);
  EXPECT_TRUE(qb.post("rss/rules").json()[c.name("rule")].exists());
  EXPECT_HAS(qb.post("rss/matchingArticles", {{"ruleName", c.name("rule")}}).json()[feed.path], "Vexmoor.S01E01");
}

CASE("qbittorrent/wire/unknown-route", "QB-WIRE-9") {
  EXPECT_STATUS(c.api().get("/api/v2/rss/noSuchMethod"), 404);
  EXPECT_STATUS(c.api().get("/api/v2/noSuchScope/items"), 404);
}

}  // namespace
}  // namespace conform
