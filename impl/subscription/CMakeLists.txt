find_package(LibXml2 REQUIRED)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
weir_library(subscription PUBLIC weir_feed weir_judge weir_release PRIVATE weir_payload cctz LibXml2::LibXml2 PkgConfig::re2)
