#pragma once

#include "subscription/verdict.hpp"

// An indexer's results, made safe to store and show.
namespace weir::subscription {

// Stands for the key in every address that is stored or shown.
inline constexpr std::string_view key_placeholder = "rdownloader-indexer-key";

std::string without_key(std::string text, const std::string& key);
std::string with_key(std::string text, const std::string& key);

// The key is gone from every field, the attributes are filtered, and an archive password is moved out of them.
Candidate indexer_candidate(feed::Item entry, const std::string& key);

// What stands in {{…}} in a title, and the title without that.
std::pair<std::string, std::string> split_password(const std::string& title);

// Appends what the search sets and the query does not carry yet.
void add_search(Fields& query, const Strings& categories, const IndexerSearch& search);

}  // namespace weir::subscription
