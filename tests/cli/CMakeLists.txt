gridlens_test(cli USES gridlens_lessons gridlens_report gridlens_test_support SUITES nvcc against marking)
target_compile_definitions(test_cli PRIVATE GRIDLENS_SOURCE_DIR="${PROJECT_SOURCE_DIR}" CMAKE_COMMAND="${CMAKE_COMMAND}")
set_tests_properties(cli.nvcc PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED: ")
