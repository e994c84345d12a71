#pragma once

#include "judge/memory.hpp"
#include "store/grabs.hpp"
#include "store/rules.hpp"

// Where grabs meet the judge.
namespace weir::delivery {

// What is in flight counts as had.
judge::Memory memory_with_grabs(store::Sql& sql, store::Id id, const judge::Rule& rule, const judge::History& history,
                                Time now);

// Its own, else its category's, filled in from its title.
std::string save_path_of(store::Sql& sql, const store::Grab& grab);

// Why a person should look at this payload before a client gets it, if there is a reason. The rule may be null.
std::optional<std::string> suspicion_of(const judge::Rule* rule, std::string_view title,
                                        const payload::Payload& payload);

}  // namespace weir::delivery
