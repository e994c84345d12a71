#pragma once

#include <fmt/core.h>

#include <chrono>
#include <optional>
#include <string>
#include <tl/expected.hpp>
#include <utility>
#include <vector>

namespace weir {

enum class Errc {
  invalid,      // the input itself is bad, so trying again cannot help
  not_found,    // no such thing
  conflict,     // not possible in the present state
  unavailable,  // a peer or route is down, for this request and every other
  failed,       // this attempt went wrong; a later one may work
  storage,      // the database cannot be read or written
};

// An expected failure. The message names the cause and holds no secret, so it may be logged and shown.
struct Error {
  Errc code;
  std::string message;
  std::string id;  // a stable name for callers of the API, such as subscription.not_found
  std::vector<std::pair<std::string, std::string>> params;
  std::optional<std::chrono::sys_seconds> retry_at;  // a rate limit ends then. That is a wait, not a failure
};

template <class T = void>
using Result = tl::expected<T, Error>;

template <class... Args>
tl::unexpected<Error> fail(Errc code, fmt::format_string<Args...> format, Args&&... args) {
  return tl::unexpected(Error{code, fmt::format(format, std::forward<Args>(args)...)});
}

template <class... Args>
tl::unexpected<Error> fail_as(std::string_view id, Errc code, fmt::format_string<Args...> format, Args&&... args) {
  return tl::unexpected(Error{code, fmt::format(format, std::forward<Args>(args)...), std::string(id)});
}

inline tl::unexpected<Error> fail(Error error) { return tl::unexpected(std::move(error)); }

}  // namespace weir

// The value of a Result, or else its error is returned from the enclosing function.
#define TRY(...)                                             \
  ({                                                         \
    auto tried = (__VA_ARGS__);                              \
    if (!tried) return weir::fail(std::move(tried).error()); \
    weir::value_of(std::move(tried));                        \
  })

namespace weir {
template <class T>
T value_of(Result<T>&& result) {
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}
}  // namespace weir
