#pragma once

#include "conformance/harness/client.hpp"
#include "conformance/harness/process.hpp"
#include "mocks/download_client.hpp"

namespace conform {

// An installed qbittorrent-nox, transmission-daemon or nzbget, with the login of mocks::DownloadClient.
// The caller must be in a private network, since these programs look for peers and updates.
class RealClient {
 public:
  // Starts it, with its files below `folder`. Throws Unsupported if the program is not installed.
  RealClient(const std::string& type, const std::string& folder, const Strings& more_arguments = {});

  std::string url() const { return api_.base_url; }
  // Signed in.
  const Client& api() const { return api_; }
  // What it lists. For NZBGet that includes the history, less what it threw out as a duplicate or as unreadable.
  std::vector<mocks::Download> downloads() const;
  // As a user who removes one download, and all trace of it.
  void remove(const std::string& id) const;
  // Ends its sessions, and keeps its downloads.
  void restart();

 private:
  void start();
  Json call(const std::string& method, const Json& arguments) const;
  std::vector<Json> nzbget_jobs() const;

  std::string type_;
  Launch launch_;
  Client api_;
  std::unique_ptr<Process> process_;
};

}  // namespace conform
