#pragma once

#include "base/error.hpp"
#include "base/time.hpp"

namespace weir::gateway {

// Why an indexer gave nothing. The message holds no key and no address of the indexer.
struct Fault {
  enum class Reason {
    unavailable,  // it does not offer this function
    unsupported,  // it cannot take this search's ids or categories
    budget,       // its configured budget is spent
    limited,      // it said that a limit of its own is reached
    backoff,      // it failed a short while ago
    failed,
    refused,  // it refused this one request
    storage,
  };

  Fault(Reason why, std::string text, std::optional<Time> retry = {}, int newznab_code = 0)
      : reason(why), message(std::move(text)), until(retry), code(newznab_code) {}
  Fault(Error storage_error) : Fault(Reason::storage, std::move(storage_error.message)) {}

  bool is_limit() const { return reason == Reason::budget || reason == Reason::limited; }
  const char* label() const {
    constexpr const char* labels[] = {"unavailable", "unsupported", "budget",  "limited",
                                      "backoff",     "failed",      "refused", "storage"};
    return labels[static_cast<int>(reason)];
  }

  Reason reason;
  std::string message;
  std::optional<Time> until;   // before this, asking again gives the same
  int code;                    // of the Newznab error that it answered with, or 0
  bool is_unreadable = false;  // it claimed success, with something that is no answer to the question
};

using Reason = Fault::Reason;
template <class T = void>
using Outcome = tl::expected<T, Fault>;

inline constexpr int no_such_item = 300;

}  // namespace weir::gateway

// TRY works on an Outcome as on a Result.
namespace weir {

inline tl::unexpected<gateway::Fault> fail(gateway::Fault fault) { return tl::unexpected(std::move(fault)); }

template <class T>
T value_of(gateway::Outcome<T>&& outcome) {
  if constexpr (!std::is_void_v<T>) return *std::move(outcome);
}

}  // namespace weir
