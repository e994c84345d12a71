add_executable(judge-benchmark EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(judge-benchmark PRIVATE weir_judge)
