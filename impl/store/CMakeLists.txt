weir_library(store PUBLIC weir_runtime PRIVATE SQLite::SQLite3)
