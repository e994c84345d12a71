#pragma once

#include "feed/feed.hpp"
#include "store/grabs.hpp"
#include "store/sources.hpp"

// What was taken, as hashed keys that point to the grab which claimed them. Nothing is ever dropped from it.
namespace weir::store::ledger {

// Fixed-size keys, one after another. Two such lists are joined with +.
using Keys = std::string;

// The guid within the source's scope, the link, and with no guid the title and stated date, since links rotate.
Keys keys_of(const Source& source, const feed::Item& item);
Keys keys_of(const payload::Payload& payload);
Keys keys_of_hit(const Source& subscription, const std::string& item_key);
Keys keys_of_info_hash(const std::string& info_hash);

Strings each_key(const Keys& keys);

// The grabs that hold these keys, in the order of the keys.
std::vector<Grab> holders(Sql& sql, const Keys& keys);
// Claims the keys that are free, as those of a removed grab are.
void claim(Sql& sql, const Keys& keys, Id grab);
// Claims them all.
void take_over(Sql& sql, const Keys& keys, Id grab);

// Drops the grabs that were settled before then, with their hits, unless their article is still kept or their
// rule compares new copies with them. Their keys stay, and point to one blank grab for each outcome.
void forget_details(Sql& sql, Time before);

}  // namespace weir::store::ledger
