find_package(GTest QUIET)
find_package(rapidcheck QUIET)
if(NOT GTest_FOUND OR NOT rapidcheck_FOUND)
  message(STATUS "weir-conform is left out: it needs GoogleTest and rapidcheck")
  return()
endif()
find_package(CURL 7.85 REQUIRED)
find_package(pugixml REQUIRED)
pkg_check_modules(tomlplusplus REQUIRED IMPORTED_TARGET tomlplusplus)

# The suite spends its time waiting for servers, so optimising it would only slow the build.
add_compile_options(-O0)

file(GLOB harness CONFIGURE_DEPENDS harness/*.cpp)
add_library(weir_harness STATIC ${harness})
target_compile_definitions(weir_harness PRIVATE WEIR_SOURCE_DIR="${PROJECT_SOURCE_DIR}" PUBLIC WEIR_VERSION="${PROJECT_VERSION}")
target_link_libraries(weir_harness PUBLIC weir_mocks GTest::gtest PRIVATE CURL::libcurl PkgConfig::tomlplusplus)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS bench/*.cpp cases/*.cpp commands/*.cpp)
add_executable(weir-conform ${sources})
target_link_libraries(weir-conform PRIVATE weir_harness rapidcheck pugixml::pugixml)
# g++ warns of an unbraced GoogleTest assertion after an if, though the macro guards against the ambiguity.
target_compile_options(weir-conform PRIVATE -Wno-dangling-else)
add_dependencies(weir-conform weir-mocks)

install(TARGETS weir-conform)
install(DIRECTORY ../spec DESTINATION share/weir-conform)
install(DIRECTORY ../fixtures DESTINATION share/weir-conform OPTIONAL)
install(DIRECTORY targets faults DESTINATION share/weir-conform/conformance)
install(FILES bench/interfaces.toml DESTINATION share/weir-conform/conformance/bench)

if(WEIR_TESTS)
  # A profile's folder may hold a tests.cmake with further runs.
  file(GLOB_RECURSE test_lists CONFIGURE_DEPENDS tests.cmake)
  foreach(test_list IN LISTS test_lists)
    include(${test_list})
  endforeach()
endif()
