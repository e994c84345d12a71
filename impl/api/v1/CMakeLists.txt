weir_library(api_v1 PUBLIC weir_api_common weir_polling)
