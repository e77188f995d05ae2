set(readers ${PROJECT_BINARY_DIR}/readers)
add_test(NAME cli_readers COMMAND ${PROJECT_SOURCE_DIR}/scripts/install_readers ${readers})
set_tests_properties(cli_readers PROPERTIES FIXTURES_SETUP readers)

foreach(topic commands output initial_files restart failures)
  add_test(NAME cli_${topic}
    COMMAND ${readers}/bin/python -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py)
  set_tests_properties(cli_${topic} PROPERTIES FIXTURES_REQUIRED readers ENVIRONMENT NABLACL=$<TARGET_FILE:nablacl>)
endforeach()
