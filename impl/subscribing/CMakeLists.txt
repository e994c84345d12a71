weir_library(subscribing PUBLIC weir_polling)
