weir_library(base PUBLIC fmt::fmt tl::expected nlohmann_json::nlohmann_json PRIVATE cctz CURL::libcurl ICU::uc OpenSSL::Crypto PkgConfig::sodium)
target_include_directories(weir_base PUBLIC ..)
target_compile_definitions(weir_base PUBLIC WEIR_VERSION="${PROJECT_VERSION}")
