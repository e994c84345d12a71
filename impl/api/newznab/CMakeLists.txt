find_package(pugixml REQUIRED)
weir_library(api_newznab PUBLIC weir_gateway weir_http PRIVATE prometheus-cpp::core pugixml::pugixml)
