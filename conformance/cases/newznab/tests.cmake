if(TARGET weir)
  add_test(NAME conformance-weir-redis COMMAND weir-conform run --target weir-redis --strict
    --profile newznab --profile safety --only newznab/ --only safety/gateway/)
endif()
