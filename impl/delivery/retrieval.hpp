#pragma once

#include <atomic>
#include <variant>

#include "delivery/egress.hpp"
#include "runtime/files.hpp"
#include "store/grabs.hpp"

namespace weir::delivery {

// The downloads that are running. Thread-safe.
class Transfers {
 public:
  struct Transfer {
    std::atomic<std::int64_t> done = 0;
    std::atomic<std::int64_t> total = 0;  // 0 is unknown
    std::stop_source stop;
  };

  // It is listed for as long as the result is held.
  std::shared_ptr<Transfer> begin(store::Id grab);
  std::shared_ptr<Transfer> find(store::Id grab);
  void cancel(store::Id grab);

 private:
  std::mutex mutex_;
  std::map<store::Id, std::weak_ptr<Transfer>> running_;
};

// A link that turned out to stand for others.
struct Links {
  std::vector<Strings> files;  // each with its mirrors
  bool from_local = false;
};

using Retrieved = std::variant<payload::Payload, Links>;

// One attempt to get what a grab stands for.
struct Retrieval {
  const Context& context;
  Egress& egress;
  store::Grab grab;
  store::Recipe recipe;
  Engine engine = Engine::race;
  std::string save_path;
  Path downloads;  // the base of the save path
  Transfers::Transfer& transfer;
  std::string sha256;          // if set, a file with another digest is refused
  bool made_progress = false;  // a part was kept, which the next attempt builds on

  net::Request request_for(std::string link) const;
  // A .torrent, an NZB or a magnet.
  Result<payload::Payload> payload(const std::string& link);
  // Streams to the staged path, resuming what an earlier attempt left there. With `may_be_payload`, a body that is a
  // .torrent or an NZB is returned as that, and a web page is refused.
  Result<payload::Payload> file(net::Request request, bool may_be_payload);
  // The link, then each mirror, as whichever of the two it is.
  Result<Retrieved> link_or_mirror(bool allows_ftp = false);

  // For a kind that downloads by its own means: notes on disk that the file goes to the path that it returns.
  Result<Path> begin_staging(const std::string& version);
  // Syncs and verifies the staged file.
  Result<payload::Payload> finish_staging(std::string_view extension);
  Path staged_path(const std::string& in) const;
};

using Retriever = std::function<Result<Retrieved>(Retrieval&)>;

// Whether the link or its stated type says that it is a .torrent, an NZB or a magnet.
bool names_a_payload(const std::string& link, std::string_view media_type);

}  // namespace weir::delivery
