pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET liblz4)
weir_library(gateway PUBLIC weir_config weir_feed weir_net weir_payload weir_store
             PRIVATE cctz PkgConfig::lz4 prometheus-cpp::core)
