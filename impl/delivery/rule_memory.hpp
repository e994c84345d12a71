#pragma once

#include "judge/rule.hpp"
#include "store/grabs.hpp"
#include "store/rules.hpp"

// Where grabs meet the judge.
namespace weir::delivery {

// The rule's history as its judge must see it: what is in flight counts as had.
judge::History history_with_grabs(store::Sql& sql, const store::StoredRule& stored, judge::History history, Time now);

// Its own, else its category's, filled in from its title.
std::string save_path_of(store::Sql& sql, const store::Grab& grab);

// Why a person should look at this payload before a client gets it, if there is a reason.
std::optional<std::string> suspicion_of(store::Sql& sql, const store::Grab& grab, const payload::Payload& payload);

}  // namespace weir::delivery
