add_test(NAME conformance-coverage COMMAND weir-conform coverage)
add_test(NAME conformance-agreeable-server COMMAND weir-conform prove agreeable --target weir)

if(TARGET weir)
  add_test(NAME conformance-weir
    COMMAND weir-conform run --target weir --strict --junit ${PROJECT_BINARY_DIR}/conformance-weir.xml)
  add_test(NAME conformance-dying-server COMMAND weir-conform prove dying --target weir)
  add_test(NAME conformance-seeded-faults COMMAND weir-conform prove faults --target weir --jobs 16)
  set_tests_properties(conformance-seeded-faults PROPERTIES LABELS slow)
endif()

add_test(NAME conformance-qbittorrent COMMAND weir-conform run --target qbittorrent --strict --jobs 12)
set_tests_properties(conformance-qbittorrent PROPERTIES LABELS slow)
