weir_library(release PUBLIC weir_base PRIVATE ICU::uc)
