weir_library(gateway PUBLIC weir_config weir_feed weir_net weir_payload weir_store PRIVATE cctz prometheus-cpp::core)
