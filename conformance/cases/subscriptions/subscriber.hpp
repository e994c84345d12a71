#pragma once

#include <algorithm>
#include <array>

#include "conformance/cases/safety/support.hpp"
#include "mocks/forge.hpp"
#include "mocks/hosting.hpp"
#include "mocks/indexer.hpp"

namespace conform::subscriptions {

using mocks::Podcast;

inline Json operator""_json(const char* text, std::size_t size) { return Json::parse({text, size}); }

inline const std::string subscriptions_api = "/api/v1/subscriptions";
// Fields that make the first poll take what it finds: for review, or to download.
Json reviewing(const Json& more = Json::object());
Json taking(const Json& more = Json::object());

// What a subscription watches: its kind, its address and what else it needs to poll.
Json source(const std::string& kind, const std::string& url);
Json source(const Podcast& podcast);
Json source(const mocks::Indexer& indexer);
Json source(const mocks::Forge& forge);
// A whole document. It is switched off unless `fields` say otherwise, so that only the case polls it.
Json document(Case& c, const Json& source, const Json& fields = Json::object());

// A subscription on the server. Its items are named by their titles.
class Subscription {
 public:
  Subscription(Case& c, const Json& source, const Json& fields = Json::object());

  std::string path(const std::string& rest = "") const { return subscriptions_api + "/" + id + rest; }
  Json get() const;
  // Replaces it with these fields laid over what it was given. The key is not sent again.
  Response change(const Json& fields);

  Json runs() const;
  void start_poll() const;
  // Gives the run.
  Json poll() const;
  // Waits until it has that many runs, and gives the last.
  Json await_run(std::size_t count) const;
  // From its last run to its next.
  std::int64_t seconds_to_next_run() const;

  Json page(const std::string& state, Fields more = {}) const;
  Json titles(const std::string& state) const;  // sorted
  // For each title its state, or the reason why it was skipped.
  Json verdicts() const;
  Json item(const std::string& title) const;
  Response decide(const std::string& title, const std::string& state) const;
  Json decide_all(const Json& request) const;
  Json requeue(const Strings& titles, bool allow_duplicate = false) const;

  Case& c;
  std::string id;

 private:
  Json document_;
};

// Makes a category, and gives what refers to it. Its files arrive in c.folder(word).
Json make_category(Case& c, const std::string& word, const std::string& engine = "race");
// The contents of the files that have appeared, sorted.
Json downloads(Case& c, const std::string& folder = "");
// Waits until the server is idle, where it shows that, and has downloaded exactly these contents.
void expect_downloads(Case& c, const Strings& contents, const std::string& folder = "");
// Each row is [fields, status, code], and is laid over a sound document. A code is optional.
void expect_answers(Case& c, const Json& source, const Json& rows);
// Expects no answer about the subscription, no export and no log line to hold the secret.
void expect_hidden(const Subscription& subscription, const std::string& secret);

// Puts a script into the server's folder for them, which the server learns of at its start.
Json script(Case& c, const std::string& name, const std::string& text);
// A rule that recognises the site's release pages and takes their links.
Json site_rule(Case& c, const mocks::ReleaseSite& site);
// Saves that rule, or the one given, and gives the listing as a source.
Json recognised(Case& c, const mocks::ReleaseSite& site, const Json& rule = {});

Client with_scopes(Case& c, const Strings& scopes);
// The JSON-RPC answer to an MCP request; and what a tool gives, whether it succeeds or fails.
Json rpc(const Client& client, const std::string& method, const Json& parameters);
Json tool(const Client& client, const std::string& name, const Json& arguments = Json::object());

std::int64_t unix_time(const Json& rfc3339);
Strings numbered(const std::string& prefix, int count);

}  // namespace conform::subscriptions
