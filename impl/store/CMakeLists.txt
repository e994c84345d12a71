weir_library(store PUBLIC weir_feed weir_judge weir_payload weir_runtime PRIVATE SQLite::SQLite3)
