#pragma once

#include <memory>
#include <string>

#include "base/add_options.hpp"
#include "base/error.hpp"
#include "config/client_settings.hpp"
#include "net/fetcher.hpp"
#include "payload/payload.hpp"

namespace weir::clients {

// One thing to add.
struct Handover {
  std::string key;    // 16 hex digits that Weir chose: unique, and the same on every attempt
  std::string title;  // text from a stranger
  payload::Payload payload;
  AddOptions options;      // save_path is the rule's, else the category's
  bool subfolder = false;  // put a single-file torrent in a folder of its own
  bool again = false;      // a second copy is wanted, if the client can hold one
};

enum class Receipt { added, already_there };

// A download client. Calls block. One thread at a time hands over, while another may call test().
//
// The outbox calls prepare(), commits its intent, then calls add(). If it cannot tell how that add() ended, the next
// attempt calls has() first. The code of an error tells it what to do:
//   Errc::invalid      the client rejects this payload for good
//   Errc::unavailable  the client is down, does not answer or refuses the login: everything for it waits, in order
//   any other          this one is tried again later, and the rest go on
class Client {
 public:
  virtual ~Client() = default;

  virtual bool takes(payload::Kind kind) const = 0;
  virtual Result<> prepare(const Handover& /*handover*/) { return {}; }
  // Returns once all that prepare() and add() have done so far would survive a power cut.
  virtual Result<> sync() { return {}; }
  virtual Result<Receipt> add(const Handover& handover) = 0;
  // Whether an earlier add() of this handover took effect.
  virtual Result<bool> has(const Handover& handover) = 0;
  // Whether something that was delivered earlier is still there. The payload has no bytes.
  virtual Result<bool> still_has(const Handover& handover) { return has(handover); }
  // Undoes prepare(). The outbox calls it only when it holds no intent for this handover.
  virtual void discard(const Handover& /*handover*/) {}
  // Proves that the address and the credentials work, and returns the client's version.
  virtual Result<std::string> test() = 0;
};

// The error names what the settings lack. Nothing is contacted yet.
Result<std::unique_ptr<Client>> make_client(const config::ClientSettings& settings, net::Fetcher& fetcher);

}  // namespace weir::clients
