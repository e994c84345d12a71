# Each script drives the built programs as a person would.
if(TARGET weir AND TARGET weir-mocks)
  foreach(check IN ITEMS everyday terminal import backup upkeep npm-client package)
    add_test(NAME commands-${check} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${check} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
    set_tests_properties(commands-${check} PROPERTIES SKIP_RETURN_CODE 77)
  endforeach()
  set_tests_properties(commands-npm-client commands-package PROPERTIES LABELS slow)
endif()
