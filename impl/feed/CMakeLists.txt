find_package(ICU REQUIRED COMPONENTS i18n uc)
find_package(LibXml2 REQUIRED)
find_package(pugixml REQUIRED)
weir_library(feed PUBLIC weir_base PRIVATE ICU::i18n ICU::uc LibXml2::LibXml2 pugixml::pugixml)
# Walking a tree is mostly calls into the shared pugixml.
target_compile_options(weir_feed PRIVATE -fno-plt)
