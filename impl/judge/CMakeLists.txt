pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(pcre2 REQUIRED IMPORTED_TARGET libpcre2-8)
weir_library(judge PUBLIC weir_base weir_feed weir_release PRIVATE ICU::uc PkgConfig::re2 PkgConfig::pcre2)
