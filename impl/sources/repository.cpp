#include "base/secret.hpp"
#include "base/url.hpp"
#include "sources/kind.hpp"
#include "subscription/releases.hpp"

// The releases of a GitHub or GitLab repository.
namespace weir::sources {
namespace {

// The token goes to the forge's API alone. The fetcher keeps it from following a redirect elsewhere.
net::Request with_token(net::Request request, const std::string& repository, const std::string& token) {
  const Url url = parse_url(request.url).value_or(Url{});
  if (!token.empty() && url.origin() == subscription::api_origin_of(repository)) {
    request.headers.emplace_back("Authorization", "Bearer " + token);
  }
  if (url.path.find("/releases/assets/") != std::string::npos) {
    request.headers.emplace_back("Accept", "application/octet-stream");
  }
  return request;
}

// When the forge may be asked again, if it says that an allowance is used up.
std::optional<Time> end_of_limit(const net::Response& response, Time now) {
  const auto number = [&](const std::string& name) {
    return parse_number(response.header(response.header(name).empty() ? "X-" + name : name));
  };
  const bool is_refusal = response.status == 403 || response.status == 429;
  if (const auto wait = response.retry_after(now); wait && is_refusal) return now + std::min<Seconds>(*wait, 24h);
  if (number("RateLimit-Remaining") == 0) return Time(Seconds(number("RateLimit-Reset").value_or(0)));
  const bool says_so =
      response.status == 429 || lower(response.body.substr(0, 1024)).find("rate limit") != std::string::npos;
  return is_refusal && says_so ? std::optional(now) : std::nullopt;
}

// Finds a file's digest in the checksum files of its release, and fetches each of those once.
class Checksums {
 public:
  using Fetch = std::function<Result<net::Response>(const std::string& url)>;
  explicit Checksums(Fetch fetch) : fetch_(std::move(fetch)) {}

  // Empty if none is stated. A list that cannot be fetched now may state one, so that is an error.
  Result<std::string> digest_of(const std::string& name, const Fields& attributes) {
    for (const auto& [attribute, is_own] : {std::pair("checksum_file", true), {"checksum_lists", false}}) {
      for (const auto& url : split_list(find_field(attributes, attribute).value_or(""), "\n")) {
        if (auto digest = subscription::find_checksum(TRY(list_at(url)), name, is_own); !digest.empty()) return digest;
      }
    }
    return std::string(find_field(attributes, "sha256").value_or(""));
  }

 private:
  Result<std::string> list_at(const std::string& url) {
    if (lists_.contains(url)) return lists_.at(url);
    auto response = TRY(fetch_(url));
    if (!response.ok() && response.status != 404) {
      return fail(Errc::failed, "the checksum file {} answered {}", mask_url(url), response.status);
    }
    return lists_[url] = response.ok() ? std::move(response.body) : "";
  }

  Fetch fetch_;
  std::map<std::string, std::string> lists_;
};

// For showing. What this cannot find is looked for again at the download.
Result<> add_stated_digests(Poll& poll, Candidates& candidates) {
  int fetches_left = 4;
  Checksums checksums([&](const std::string& url) -> Result<net::Response> {
    if (fetches_left-- <= 0) return fail(Errc::failed, "enough for one poll");
    const auto reach = poll.source.is_local ? net::Reach::anywhere : net::Reach::public_only;
    return poll.egress.send(poll.engine, with_token({.url = url, .reach = reach, .max_bytes = 1 << 20},
                                                    poll.subscription.url, poll.secret));
  });
  const bool is_skipped = !poll.source.primed && poll.subscription.backlog.mode == subscription::Backlog::from_now;
  for (auto& candidate : candidates) {
    Fields& attributes = candidate.entry.attributes;
    if (is_skipped || !candidate.is_wanted_asset || TRY(poll.knows(candidate.key))) continue;
    const auto digest = checksums.digest_of(candidate.entry.title, attributes).value_or("");
    if (digest.empty() || find_field(attributes, "sha256")) continue;
    std::erase_if(attributes, [](const auto& field) { return field.first.starts_with("checksum_"); });
    attributes.emplace_back("sha256", digest);
  }
  return {};
}

// A limit that names no time is left alone for twice as long after each poll that met it.
Result<Time> end_of_unnamed_limit(const Poll& poll) {
  const auto runs =
      TRY(poll.context.db.read([&](store::Sql& sql) { return store::latest_runs(sql, poll.source.id, 6); }));
  return poll.context.clock.now() + 1min * (1 << (std::ranges::find(runs, "", &store::Run::error) - runs.begin()));
}

Result<net::Response> ask_forge(Poll& poll, subscription::Forge forge, net::Request request) {
  request = with_token(std::move(request), poll.subscription.url, poll.secret);
  if (forge == subscription::Forge::github) {
    request.headers.insert(request.headers.end(),
                           {{"Accept", "application/vnd.github+json"}, {"X-GitHub-Api-Version", "2022-11-28"}});
  }
  auto response = TRY(poll.egress.send(poll.engine, request));
  const Time now = poll.context.clock.now();
  poll.not_before = end_of_limit(response, now);
  if (poll.not_before && (response.status == 403 || response.status == 429)) {
    if (poll.not_before <= now) poll.not_before = TRY(end_of_unnamed_limit(poll));
    return fail(
        Error{.code = Errc::failed, .message = "the service's rate limit is reached", .retry_at = poll.not_before});
  }
  if (response.status != 404) return response;
  return fail(Errc::failed,
              "{} answered 404: there is no such repository, or it is private and needs a token that can read it",
              mask_url(request.url));
}

// Empty unless it is on the same server.
std::string next_page_of(const net::Response& response) {
  const std::string links(response.header("Link"));
  const auto open = links.rfind('<', links.find("rel=\"next\""));
  if (open == std::string::npos || links.find("rel=\"next\"") == std::string::npos) return {};
  const std::string next = links.substr(open + 1, links.find('>', open) - open - 1);
  return same_origin(next, response.url) ? next : "";
}

// Reads on until a page has a release that is known. What is listed below the last known one was only out of sight
// before.
Result<Candidates> recent_files(Poll& poll, subscription::Forge forge, net::Response response) {
  constexpr int most_pages = 5;
  const auto read = [&] {
    return subscription::read_releases(response.body, forge, poll.subscription.git_release, !poll.secret.empty());
  };
  auto [files, is_full] = TRY(read());
  if (poll.is_first || !is_full || files.empty()) return files;
  const auto on_first_page = std::ssize(files);
  for (int page = 1;; ++page) {
    for (auto file = files.rbegin(); file != files.rend(); ++file) {
      if (!TRY(poll.knows(file->key))) continue;
      const auto is_older = [&](const auto& other) {
        return find_field(other.entry.attributes, "release") != find_field(file->entry.attributes, "release");
      };
      files.erase(std::find_if(file.base(), files.end(), is_older), files.end());
      return files;
    }
    const std::string next = next_page_of(response);
    if (next.empty() || page == most_pages) break;
    response = TRY(ask_forge(poll, forge, {.url = next, .max_bytes = 16 << 20}));
    if (!response.ok()) return fail(poll.egress.refusal(next, response));
    std::ranges::copy(TRY(read()).files, std::back_inserter(files));
  }
  poll.warning = "No release that this check read was known, so only the newest page was taken. Files may be missing.";
  files.erase(files.begin() + on_first_page, files.end());
  return files;
}

Result<Candidates> poll_releases(Poll& poll) {
  const auto repository =
      TRY(subscription::find_repository(poll.subscription.url, poll.subscription.git_release.forge));
  const auto request = poll.conditional_request(repository.releases_url);
  auto response = TRY(ask_forge(poll, repository.forge, request));
  if (!TRY(poll.has_changed(request, response))) return {};
  auto candidates = TRY(recent_files(poll, repository.forge, std::move(response)));
  const std::string project =
      split_list(replace_all(request.url.substr(0, request.url.rfind("/releases")), "%2F", "/"), "/").back();
  for (auto& candidate : candidates) {
    if (candidate.key.find(":source:") != std::string::npos) candidate.entry.title.insert(0, project + '-');
  }
  TRY(add_stated_digests(poll, candidates));
  return candidates;
}

Result<delivery::Retrieved> retrieve_asset(delivery::Retrieval& retrieval) {
  const auto token = TRY(retrieval.context.vault.unseal(retrieval.recipe.secret));
  const auto request_for = [&](const std::string& url) {
    return with_token(retrieval.request_for(url), retrieval.recipe.api_url, token);
  };
  Checksums checksums(
      [&](const std::string& url) { return retrieval.egress.send(retrieval.engine, request_for(url)); });
  retrieval.sha256 = TRY(checksums.digest_of(retrieval.grab.title, retrieval.recipe.attributes));
  return TRY(retrieval.file(request_for(retrieval.grab.link), false));
}

Result<> check_repository(const delivery::Context& /*context*/, subscription::Subscription& subscription,
                          std::string& /*secret*/) {
  TRY(check_web_address(subscription.url));
  return subscription::find_repository(subscription.url, subscription.git_release.forge).map([](const auto&) {});
}

}  // namespace

extern const Kind repository_kind{.name = "git_release",
                                  .shortest_interval = 15min,
                                  .check = check_repository,
                                  .poll = poll_releases,
                                  .retrieve = retrieve_asset};

}  // namespace weir::sources
