add_executable(feed-benchmark EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(feed-benchmark PRIVATE weir_feed weir_runtime)
