#pragma once

#include "imports/tree.hpp"
#include "polling/pipeline.hpp"

namespace weir::polling {

struct Import {
  std::string program;  // stands where a rule's name would, for what it had taken
  imports::Tree tree;
  Strings info_hashes;  // of the torrents that it holds
};

// Adds the feeds that are new with their articles, and enters what was read into the ledger, all in one transaction: so
// no rule sees a feed before its read flags. Returns each feed as it is stored, or why it was left out.
Result<std::vector<Result<store::Source>>> import_feeds(Pipeline& pipeline, const Import& import);

}  // namespace weir::polling
