pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-cpp)
weir_library(config PUBLIC weir_runtime PRIVATE cctz PkgConfig::tomlplusplus PkgConfig::yaml)
