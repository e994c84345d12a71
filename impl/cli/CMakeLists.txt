weir_library(cli PUBLIC weir_api_newznab weir_api_qbittorrent weir_api_rss weir_api_subscriptions weir_api_v1 PRIVATE CLI11::CLI11 ICU::uc)
