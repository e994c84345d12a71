#pragma once

#include "mocks/http.hpp"
#include "mocks/json.hpp"

namespace mocks {

// A download, as any client would list it.
struct Download {
  std::string id;  // the info hash; for an NZB, its name
  std::string category;
  std::string save_path;
  Strings tags;
  bool paused = false;
  int priority = 0;  // -1, 0 or 1
  std::string password;
  std::string key;  // NZBGet's duplicate key
};

// A valid NZB of one article.
std::string make_nzb(const std::string& name);

// A download client's API, after its makers' documentation and source. It downloads nothing.
class DownloadClient : public HttpServer {
 public:
  static constexpr const char* username = "suite";
  static constexpr const char* password = "conform-password";
  static constexpr const char* api_key = "qbt_mockmockmockmockmockmockmock";
  // Each is a type, a dash and a version.
  static const Strings& programs();

  // Throws std::runtime_error unless `program` is one of programs().
  DownloadClient(const Address& address, const std::string& program);

  const std::string& type() const;
  // What it holds, oldest first.
  std::vector<Download> downloads() const;
  // The id of every add that was carried out or turned down as a duplicate, in order.
  Strings offered() const;
  // As a user who removes everything, history included.
  void clear();
  void forget_sessions();
  // That download will be rejected as invalid.
  void reject(const std::string& id);
  // The reply to the next add is spoiled, with the add carried out or not.
  void spoil_add(Fault fault, bool carried_out);

  struct State;

 private:
  std::shared_ptr<State> state_;
};

}  // namespace mocks
