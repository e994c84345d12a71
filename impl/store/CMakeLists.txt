pkg_check_modules(hiredis REQUIRED IMPORTED_TARGET hiredis)
weir_library(store PUBLIC weir_feed weir_judge weir_payload weir_runtime weir_subscription PRIVATE PkgConfig::hiredis PkgConfig::sodium SQLite::SQLite3)
