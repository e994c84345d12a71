weir_library(api_rss PUBLIC weir_api_common weir_polling)
