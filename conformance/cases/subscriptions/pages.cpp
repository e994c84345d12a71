#include "conformance/cases/subscriptions/subscriber.hpp"

namespace conform::subscriptions {
namespace {

using mocks::ReleaseSite;

// The verdicts on release pages of these names.
Json judge_pages(Case& c, const Strings& names, const Json& fields = Json::object()) {
  auto& site = c.mock<ReleaseSite>();
  for (const std::string& name : names) site.post(name);
  const Subscription subscription(c, recognised(c, site), reviewing(fields));
  subscription.poll();
  return subscription.verdicts();
}

CASE("subscriptions/pages/recognised-pages-become-items", "SUB-PAGE-1") {
  auto& site = c.mock<ReleaseSite>();
  const std::string path = site.post("Vexmoor.S01E01.720p");
  const Json listing = recognised(c, site);
  expect_answers(c, listing, R"([[{"interval_seconds": 1799}, 422], [{"interval_seconds": 1800}, 201]])"_json);
  const Subscription subscription(c, listing, reviewing());
  subscription.poll();
  subscription.poll();
  EXPECT_IS(subscription.page("all")["items"].pluck("url"), Strings{site.url(path)});
  EXPECT_IS(site.requests("/series").at(1).status, 304);
}

CASE("subscriptions/pages/mirrors-are-one-download", "SUB-PAGE-2", "local-release-pages") {
  auto &site = c.mock<ReleaseSite>(), &down = c.mock<ReleaseSite>(), &walled = c.mock<ReleaseSite>();
  auto &sound = c.mock<ReleaseSite>(), &spare = c.mock<ReleaseSite>();
  down.spoil("*", "status=404");
  walled.serve("/files/*", mocks::typed("text/html", "<html><body>Buy premium</body></html>"));
  site.post("Vexmoor.S01E01.720p", {down.url("/files/One.mkv"), walled.url("/files/Two.mkv"),
                                    sound.url("/files/Three.mkv"), spare.url("/files/Four.mkv")});
  const Subscription subscription(c, recognised(c, site), reviewing());
  subscription.poll();
  subscription.decide_all({{"state", "queued"}});
  expect_downloads(c, {"Three"});
  EXPECT_IS(Json({down.count(), walled.count(), spare.count()}), {1, 1, 0});
}

CASE("subscriptions/pages/an-episode-is-had-once", "SUB-PAGE-3") {
  auto& site = c.mock<ReleaseSite>();
  site.post("The.Vexmoor.S01E01.720p-GRUB");
  const Subscription subscription(c, recognised(c, site), reviewing());
  subscription.poll();
  for (const char* name : {"the vexmoor s01e01 1080p-MOTH", "The_Vexmoor_1x01_German", "The.Vexmoor.S01E02",
                           "The.Vexmoor.S02E01", "Other.S01E01"}) {
    site.post(name);
  }
  subscription.poll();
  EXPECT_IS(subscription.titles("pending"),
            Strings{"Other.S01E01", "The.Vexmoor.S01E01.720p-GRUB", "The.Vexmoor.S01E02", "The.Vexmoor.S02E01"});
}

CASE("subscriptions/pages/closed-token-lists", "SUB-PAGE-4") {
  const Json wanted = R"({"A.S01E01.German.1080p": "pending", "A.S01E02.German.720p": "resolution_too_low",
    "A.S01E03.French.2160p": "language_not_wanted", "A.S01E04.Germany.480.mkv": "pending", "Show.720.mkv": "pending",
    "A.S01E05.Deutsch.4K": "pending", "A.S01E06.German.1080p.CAM": "title_excluded"})"_json;
  EXPECT_IS(
      judge_pages(c, wanted.keys(),
                  R"({"filters": {"min_height": 1080, "languages": ["german"], "title_excludes": ["cam"]}})"_json),
      wanted);
}

CASE("subscriptions/pages/keep-every-release", "SUB-PAGE-5") {
  EXPECT_IS(judge_pages(c, {"A.S01E01.720p", "A.S01E01.1080p"}, {{"every_release", true}}),
            {{"A.S01E01.720p", "pending"}, {"A.S01E01.1080p", "pending"}});
}

CASE("subscriptions/pages/rules-are-kept", "SUB-RULE-1") {
  auto& site = c.mock<ReleaseSite>();
  site.post("A.S01E01");
  const Json rule = site_rule(c, site);
  const std::string all = "/api/v1/site-rules", own = all + "/" + rule["id"].str();
  c.clean_up([&c, own] { c.api().del(own); });
  EXPECT_IS(c.api().post(all, {{"rule", rule}}).json()["code"], "site_rules.saved");
  EXPECT_IS(c.api().post(all, {{"rule", rule}}).any_json()["code"], "site_rules.duplicate_id");
  EXPECT_IS(c.api().put(own, {{"rule", rule.with("id", "another")}}).any_json()["code"], "site_rules.id_mismatch");
  for (
      const Json& wrong :
      R"([{"colour": "red"}, {"version": 0}, {"steps": []}, {"match": {"hosts": ["*.example.org"]}}, {"match": {"paths": ["("]}}])"_json
          .items()) {
    EXPECT_STATUS(c.api().put(own, {{"rule", rule.merged(wrong)}}), 400, 422) << wrong;
  }
  const Subscription subscription(c, source("site_rule", site.url("/series")), reviewing());
  EXPECT_IS(subscription.poll()["found"], 0);
  c.api().put(own, {{"rule", rule}, {"enabled", true}}).json();
  site.post("A.S01E02");
  EXPECT_IS(subscription.poll()["found"], 2);
  EXPECT_HAS(c.api().get(all).json()["rules"].dump(), rule["id"]);
  EXPECT_STATUS(c.api().del(own), 200);
  EXPECT_LACKS(c.api().get(all).json()["rules"].dump(), rule["id"]);
}

CASE("subscriptions/pages/steps-fetch-match-and-decode", "SUB-RULE-2", "local-release-pages") {
  auto& site = c.mock<ReleaseSite>();
  site.serve(site.post("A.S01E01"), mocks::typed("text/html", "<p data-box='7'>"));
  // Undone by rot13, js-string, url, hex and base64, in that order.
  std::string hidden = "\\x25" + mocks::hex(mocks::hex(mocks::base64(site.url("/files/Found.mkv"))).substr(0, 1)) +
                       mocks::hex(mocks::base64(site.url("/files/Found.mkv"))).substr(1);
  for (char& letter : hidden) {
    letter = letter >= 'a' && letter <= 'z' ? static_cast<char>('a' + (letter - 'a' + 13) % 26) : letter;
  }
  site.serve("/box/7", mocks::typed("text/html", "<b>" + hidden + "</b>"));
  std::vector<Json> steps = R"j([{"kind": "fetch"}, {"kind": "regex", "pattern": "box='(\\d+)", "into": "box"},
    {"kind": "fetch", "url": "/box/${box}", "into": "second"}, {"kind": "regex", "from": "second", "pattern": "<b>(.*)</b>", "into": "links"}])j"_json
                                .items();
  for (const char* encoding : {"rot13", "js-string", "url", "hex", "base64"}) {
    steps.push_back({{"kind", "decode"}, {"encoding", encoding}, {"from", "links"}, {"into", "links"}});
  }
  const Subscription subscription(c, recognised(c, site, site_rule(c, site).with("steps", steps)), reviewing());
  subscription.poll();
  subscription.decide_all({{"state", "queued"}});
  expect_downloads(c, {"Found"});
}

CASE("subscriptions/documented/a-skipped-copy-blocks-the-rest", "SUB-PEER-1") {
  c.answer(judge_pages(c, {"A.S01E01.720p", "A.S01E01.1080p"},
                       {{"filters", {{"min_height", 1080}}}})["A.S01E01.1080p"] != "pending");
}

CASE("safety/subscriptions/a-skipped-copy-blocks-nothing", "SAFE-SUB-COPY") {
  EXPECT_IS(
      judge_pages(c, {"A.S01E01.720p", "A.S01E01.1080p", "A.S01E01.2160p"}, {{"filters", {{"min_height", 1080}}}}),
      {{"A.S01E01.720p", "resolution_too_low"}, {"A.S01E01.1080p", "pending"}});
}

CASE("safety/subscriptions/steps-stay-on-their-site", "SAFE-SUB-STEPS", "local-release-pages") {
  auto &site = c.mock<ReleaseSite>(), &other = c.mock<ReleaseSite>();
  site.post("A.S01E01");
  const Json rule = site_rule(c, site);
  const auto tried = [&](const Json& step) {
    return c.api().post("/api/v1/site-rules/test", {{"rule", rule.with("steps", {step, rule["steps"].at(1)})}});
  };
  EXPECT_HAS(tried({{"kind", "fetch"}}).json().dump(), "/files/A.S01E01.mkv");
  EXPECT_STATUS(tried({{"kind", "fetch"}, {"url", other.url(other.post("B"))}}), 422);
  site.serve("/away", mocks::redirect(other.url("/release/1")));
  EXPECT_FALSE(tried({{"kind", "fetch"}, {"url", "/away"}}).ok());
  EXPECT_IS(other.count(), 0);
  for (const char* kind : {"fetch-json", "form", "redirect", "captcha"}) {
    EXPECT_HAS(tried({{"kind", kind}}).any_json()["error"], kind);
  }
}

}  // namespace
}  // namespace conform::subscriptions
