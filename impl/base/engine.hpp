#pragma once

#include <array>
#include <string_view>

namespace weir {

// Download clients plus a way out. A category's mode picks one.
enum class Engine { race, hoard };

inline constexpr std::array engines{Engine::race, Engine::hoard};

constexpr std::string_view name_of(Engine engine) { return engine == Engine::race ? "race" : "hoard"; }

}  // namespace weir
