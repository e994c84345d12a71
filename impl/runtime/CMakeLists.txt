weir_library(runtime PUBLIC weir_base Threads::Threads PRIVATE spdlog::spdlog prometheus-cpp::core)
