weir_library(api_common PUBLIC weir_http)
