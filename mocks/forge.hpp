#pragma once

#include "mocks/http.hpp"
#include "mocks/json.hpp"

namespace mocks {

// A file of a release. Its id follows from its name and bytes, so one that is replaced has a new id.
struct Asset {
  std::string name;
  std::string bytes = name;
  Json fields = Json::object();  // laid over its entry, such as GitHub's digest or state
};

// A GitHub Enterprise Server or a self-hosted GitLab with one repository, after the vendors' documentation.
class Forge : public HttpServer {
 public:
  // The flavour is github or gitlab. With a token the repository is private. With `storage`, files are redirected
  // there.
  Forge(const Address& address, const std::string& flavour, std::string token = "", HttpServer* storage = nullptr);

  const std::string& flavour() const { return flavour_; }
  // As a browser shows it.
  std::string repository_url() const;
  // The decoded path of the list of releases.
  std::string releases_path() const;
  // Adds a release, or replaces the one with that tag. `fields` are laid over its entry, such as draft.
  void release(const std::string& tag, const std::vector<Asset>& assets, const Json& fields = Json::object());
  void withdraw(const std::string& tag);

 private:
  // The latest first, a page at a time.
  void serve_list();
  Json offer(const std::string& tag, const Asset& asset);
  // Without the token, a private repository has nothing.
  void guard(const std::string& path, Handler handler);

  std::string flavour_, token_;
  HttpServer* storage_;
  std::vector<Json> releases_;
};

}  // namespace mocks
