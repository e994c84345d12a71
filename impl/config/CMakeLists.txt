weir_library(config PUBLIC weir_runtime PRIVATE PkgConfig::tomlplusplus)
