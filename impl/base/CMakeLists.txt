weir_library(base PUBLIC fmt::fmt tl::expected nlohmann_json::nlohmann_json PRIVATE CURL::libcurl ICU::uc OpenSSL::Crypto)
target_include_directories(weir_base PUBLIC ..)
target_compile_definitions(weir_base PUBLIC WEIR_VERSION="${PROJECT_VERSION}")
