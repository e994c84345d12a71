weir_library(net PUBLIC weir_runtime PRIVATE CURL::libcurl OpenSSL::SSL PkgConfig::cares)
