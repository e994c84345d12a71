find_package(Boost 1.81 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(CURL 7.85 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(ZLIB REQUIRED)

# Only the server's loop is worth the optimiser's time, so that a benchmark does not measure the mock.
add_compile_options(-O0)
set_source_files_properties(http.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(weir_mocks STATIC ${sources})
target_include_directories(weir_mocks PUBLIC ..)
target_compile_definitions(weir_mocks PRIVATE WEIR_VERSION="${PROJECT_VERSION}")
target_link_libraries(weir_mocks PUBLIC fmt::fmt Threads::Threads
  PRIVATE Boost::headers CLI11::CLI11 CURL::libcurl nlohmann_json::nlohmann_json OpenSSL::Crypto ZLIB::ZLIB)

file(GLOB commands CONFIGURE_DEPENDS commands/*.cpp)
add_executable(weir-mocks ${commands})
target_link_libraries(weir-mocks PRIVATE weir_mocks)
install(TARGETS weir-mocks)
