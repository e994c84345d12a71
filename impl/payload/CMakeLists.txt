find_package(pugixml REQUIRED)
weir_library(payload PUBLIC weir_base PRIVATE pugixml::pugixml)
