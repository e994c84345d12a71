pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-cpp)
weir_library(api_v1 PUBLIC weir_api_common weir_polling PRIVATE PkgConfig::yaml)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/spec/openapi.yaml)
file(READ ${PROJECT_SOURCE_DIR}/spec/openapi.yaml openapi)
file(CONFIGURE OUTPUT openapi.inc CONTENT "R\"yaml(@openapi@)yaml\"\n" @ONLY)
target_include_directories(weir_api_v1 PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
