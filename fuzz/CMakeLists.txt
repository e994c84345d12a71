find_package(LibXml2 REQUIRED)

add_library(fuzz_support OBJECT support/target.cpp)
target_include_directories(fuzz_support PUBLIC . ..)
# Only the folders that hold parsers, so that the rest need not be built with instrumentation.
target_link_libraries(fuzz_support PUBLIC weir_api_newznab weir_clients weir_imports weir_subscription)
target_link_options(fuzz_support INTERFACE -fsanitize=fuzzer)

# One program fuzz-NAME for each NAME.cpp, with its seeds in seeds/NAME/ and its dictionary in NAME.dict.
add_custom_target(fuzzers)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(fuzz-${name} ${source})
  target_link_libraries(fuzz-${name} PRIVATE fuzz_support)
  add_dependencies(fuzzers fuzz-${name})
endforeach()
target_sources(fuzz-feed PRIVATE ../mocks/feed_mutator.cpp)
target_link_libraries(fuzz-page PRIVATE LibXml2::LibXml2)
