#pragma once

#include "delivery/journal.hpp"
#include "store/sources.hpp"

// What is kept and told about a poll, for rule feeds and subscriptions alike.
namespace weir::polling {

void count_poll(Metrics& metrics, const char* result);
void count_verdicts(Metrics& metrics, std::string_view verdict, std::int64_t count);
void note_success(store::Source& source);
void note_failure(delivery::Journal& journal, store::Source& source, const Error& error);

}  // namespace weir::polling
