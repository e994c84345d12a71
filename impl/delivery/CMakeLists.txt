weir_library(delivery PUBLIC weir_clients weir_judge weir_payload weir_store)
