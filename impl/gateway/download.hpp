#pragma once

#include "gateway/tokens.hpp"
#include "payload/payload.hpp"

namespace weir::gateway {

// A checked NZB or torrent, or else where to send the client.
struct Download {
  std::string redirect;
  Protocol protocol = Protocol::usenet;
  std::string bytes;
  std::string file_name;
  Fields headers;  // the indexer's X-DNZB ones
};

// Spends one pull, however many addresses it has to try. A magnet that the indexer already gave is free.
Outcome<Download> download(Indexer& indexer, const Ticket& ticket);
// The same for one address, with the file as it came.
Outcome<payload::Payload> pull(Indexer& indexer, const std::string& link, bool from_local);

}  // namespace weir::gateway
