#include "mocks/forge.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "mocks/hosting.hpp"

namespace mocks {
namespace {

std::int64_t forge_id(const std::string& text) { return std::stoll(hex(sha1(text)).substr(0, 10), nullptr, 16); }

Reply forge_not_found() { return typed("application/json", R"({"message":"Not Found"})", 404); }

}  // namespace

Forge::Forge(const Address& address, const std::string& flavour, std::string token, HttpServer* storage)
    : HttpServer(address), flavour_(flavour), token_(std::move(token)), storage_(storage) {
  if (flavour != "github" && flavour != "gitlab") throw std::runtime_error("a forge is github or gitlab");
  serve_list();
}

std::string Forge::repository_url() const { return url(flavour_ == "github" ? "/acme/tool" : "/acme/kits/tool"); }

std::string Forge::releases_path() const {
  return flavour_ == "github" ? "/api/v3/repos/acme/tool/releases" : "/api/v4/projects/acme/kits/tool/releases";
}

void Forge::guard(const std::string& path, Handler handler) {
  on(path, [token = token_, handler = std::move(handler)](const Request& request) {
    if (request.header("User-Agent").empty()) return Reply{.status = 403};
    const bool is_let_in = token.empty() || request.header("Authorization") == "Bearer " + token ||
                           request.header("PRIVATE-TOKEN") == token;
    // GitLab wants a project's path as one segment.
    return is_let_in && !request.target.starts_with("/api/v4/projects/acme/") ? handler(request) : forge_not_found();
  });
}

Json Forge::offer(const std::string& tag, const Asset& asset) {
  const std::int64_t id = forge_id(tag + asset.name + asset.bytes);
  const std::string in_browser = fmt::format("/acme/tool/releases/download/{}/", tag);
  const std::string in_api = fmt::format("{}/assets/{}", releases_path(), id);
  Reply file = typed("application/octet-stream", asset.bytes);
  if (storage_ != nullptr) {
    const std::string stored = fmt::format("/signed/{}", id);
    storage_->serve(stored, std::exchange(file, redirect(storage_->url(stored))));
  }
  const auto send_file = [file](const Request&) { return file; };
  const std::string link = url(in_browser + url_encode(asset.name));
  // GitHub takes a token in its API alone.
  if (flavour_ == "gitlab" || token_.empty()) guard(in_browser + asset.name, send_file);
  if (flavour_ == "gitlab") {
    return Json{{"id", id}, {"name", asset.name}, {"url", link}, {"direct_asset_url", link}, {"link_type", "package"}}
        .merged(asset.fields);
  }
  Json entry = Json{{"id", id},
                    {"name", asset.name},
                    {"state", "uploaded"},
                    {"size", asset.bytes.size()},
                    {"digest", nullptr},
                    {"url", url(in_api)},
                    {"browser_download_url", link},
                    {"content_type", "application/octet-stream"}}
                   .merged(asset.fields);
  guard(in_api, [=](const Request& request) {
    return request.header("Accept") == "application/octet-stream" ? file : typed("application/json", entry.dump());
  });
  return entry;
}

void Forge::release(const std::string& tag, const std::vector<Asset>& assets, const Json& fields) {
  std::vector<Json> files;
  files.reserve(assets.size());
  for (const Asset& asset : assets) files.push_back(offer(tag, asset));
  const auto archive = [&](const char* format) {
    const std::string path = fmt::format("/archive/{}.{}", tag, format);
    guard(path, [=](const Request&) { return typed("application/octet-stream", path); });
    return url(path);
  };
  const std::string date = "2025-06-01T12:00:00Z";
  const std::vector<Json> sources{{{"format", "zip"}, {"url", archive("zip")}},
                                  {{"format", "tar.gz"}, {"url", archive("tar.gz")}}};
  const Json entry = flavour_ == "github" ? Json{{"id", forge_id(tag)},
                                                 {"draft", false},
                                                 {"prerelease", false},
                                                 {"published_at", date},
                                                 {"assets", files},
                                                 {"zipball_url", sources[0]["url"]},
                                                 {"tarball_url", sources[1]["url"]}}
                                          : Json{{"upcoming_release", false},
                                                 {"released_at", date},
                                                 {"assets", {{"links", files}, {"sources", sources}}}};
  const auto earlier = std::ranges::find(releases_, Json(tag), [](const Json& one) { return one["tag_name"]; });
  releases_.insert(earlier == releases_.end() ? releases_.begin() : releases_.erase(earlier),
                   entry.with("tag_name", tag).with("created_at", date).merged(fields));
  serve_list();
}

void Forge::withdraw(const std::string& tag) {
  std::erase_if(releases_, [&](const Json& one) { return one["tag_name"] == tag; });
  serve_list();
}

void Forge::serve_list() {
  guard(releases_path(), [all = releases_, origin = url(),
                          usual = flavour_ == "github" ? 30 : 20](const Request& request) {
    const auto number = [&](const char* name, int fallback) {
      return request.param(name).empty() ? fallback : std::clamp(std::stoi(request.param(name)), 1, 100);
    };
    const int size = number("per_page", usual), page = number("page", 1), total = static_cast<int>(all.size());
    const std::vector<Json> shown(all.begin() + std::min((page - 1) * size, total),
                                  all.begin() + std::min(page * size, total));
    Reply reply = hosted(request, "application/json", Json(shown).dump());
    const std::string link = fmt::format("<{}{}?per_page={}&page=", origin, split(request.target, '?').front(), size);
    if (page * size < total) {
      reply.headers.emplace_back("Link", fmt::format(R"({0}1>; rel="first", {0}{1}>; rel="next")", link, page + 1));
    }
    return reply;
  });
}

}  // namespace mocks
