weir_library(http PUBLIC weir_runtime PRIVATE Boost::headers)
# Beast is slow to compile, so its one file is not rebuilt along with the others.
set_source_files_properties(server.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
