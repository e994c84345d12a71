weir_library(clients PUBLIC weir_config weir_net weir_payload)
