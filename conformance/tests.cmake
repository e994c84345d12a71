add_test(NAME conformance-coverage COMMAND weir-conform coverage)
add_test(NAME conformance-agreeable-server COMMAND weir-conform prove agreeable --target weir)

if(TARGET weir)
  add_test(NAME conformance-weir
    COMMAND weir-conform run --target weir --strict --junit ${PROJECT_BINARY_DIR}/conformance-weir.xml)
  add_test(NAME conformance-dying-server COMMAND weir-conform prove dying --target weir)
  add_test(NAME conformance-seeded-faults COMMAND weir-conform prove faults --target weir --jobs 16)
  add_test(NAME conformance-fuzzer COMMAND weir-conform prove fuzzer --target weir)
  add_test(NAME conformance-bench COMMAND weir-conform bench --target weir
    --workload growth --workload search --workload interfaces --size 1x --size small
    --runs 1 --feeds 5 --articles 10 --rules 10 --ledger 100 --seconds 2 --connections 1 --seed 1)
  add_test(NAME conformance-selftest COMMAND ${CMAKE_CURRENT_LIST_DIR}/selftest.sh $<TARGET_FILE_DIR:weir-conform>)
  add_test(NAME conformance-recorded-feeds
    COMMAND weir-conform run --target weir --strict --feeds ${PROJECT_SOURCE_DIR}/../shared/corpus/feeds)
  set_tests_properties(conformance-recorded-feeds PROPERTIES SKIP_REGULAR_EXPRESSION "no expected.jsonl")
  set_tests_properties(conformance-seeded-faults conformance-fuzzer conformance-bench PROPERTIES LABELS slow)
endif()

add_test(NAME conformance-qbittorrent COMMAND weir-conform run --target qbittorrent --strict --jobs 12)
set_tests_properties(conformance-qbittorrent PROPERTIES LABELS slow)
add_test(NAME conformance-qbittorrent-by-curl
  COMMAND ${CMAKE_CURRENT_LIST_DIR}/results/reproduce-qbittorrent.sh $<TARGET_FILE:weir-mocks>)
set_tests_properties(conformance-qbittorrent-by-curl PROPERTIES LABELS slow)
