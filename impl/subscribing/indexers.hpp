#pragma once

#include "feed/newznab.hpp"
#include "polling/pipeline.hpp"
#include "store/definitions.hpp"

// Indexers that are defined through the API: they join the gateway, and can be searched and taken over.
namespace weir::subscribing {

using polling::Pipeline;

// Trimmed. It goes into an address or a header, so it must be one line.
Result<std::string> clean_key(std::string_view key);
// At the start: hands the defined indexers to the gateway, and makes every stored secret known for masking.
Result<> load_secrets(Pipeline& pipeline);

Result<store::DefinedIndexer> known_indexer(store::Sql& sql, const std::string& uid);
// A new one has no uid. Without a key, the stored one stays for as long as the server is the same.
Result<store::DefinedIndexer> save_indexer(Pipeline& pipeline, store::DefinedIndexer indexer, const std::string& key);
Result<> remove_indexer(Pipeline& pipeline, const std::string& uid);

// Also the connection test.
Result<feed::Caps> fetch_caps(Pipeline& pipeline, std::string url, std::string key, const std::string& category = {});

struct IndexerQuery {
  Strings indexers;  // empty is every enabled one
  Fields parameters;
  Strings categories;  // empty is each indexer's own
  subscription::IndexerSearch search;
};

struct IndexerAnswer {
  store::DefinedIndexer indexer;
  Result<sources::Candidates> results;
  std::optional<std::int64_t> total;
};

// One request per indexer, in parallel.
Result<std::vector<IndexerAnswer>> search_indexers(Pipeline& pipeline, const IndexerQuery& query);
// A manual download of one of those results.
Result<store::Grab> grab_result(Pipeline& pipeline, const std::string& indexer, const std::string& link,
                                const std::string& title, const std::string& category);

}  // namespace weir::subscribing
