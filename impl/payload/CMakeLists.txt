find_package(pugixml REQUIRED)
weir_library(payload PUBLIC weir_base PRIVATE weir_feed pugixml::pugixml)
