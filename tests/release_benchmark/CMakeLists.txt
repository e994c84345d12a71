add_executable(release-benchmark EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(release-benchmark PRIVATE weir_release)
