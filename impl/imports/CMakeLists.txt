find_package(pugixml REQUIRED)
weir_library(imports PUBLIC weir_feed PRIVATE weir_judge pugixml::pugixml)
