weir_library(polling PUBLIC weir_delivery weir_feed weir_sources)
