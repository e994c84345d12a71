weir_library(net PUBLIC weir_runtime PRIVATE CURL::libcurl PkgConfig::cares)
